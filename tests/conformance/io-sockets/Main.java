import static java.net.StandardSocketOptions.*;

import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;
import jdk.net.ExtendedSocketOptions;

/** The edges of the natives under sockets, on the loopback interface, with the words of their failures. */
public class Main extends Check {
    static final InetAddress HOST = InetAddress.getLoopbackAddress();
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(HOST, 0);

    static <T> void option(NetworkChannel channel, SocketOption<T> option, T value) {
        m(option + " " + value, () -> channel.setOption(option, value).getOption(option));
    }

    static ByteBuffer text(String s) { return ByteBuffer.wrap(s.getBytes()); }

    public static void main(String[] args) throws Exception {
        NetworkInterface lo = NetworkInterface.getByInetAddress(HOST);
        p("interface", all(lo.getName(), lo.isUp(), lo.isLoopback(), lo.isPointToPoint(), lo.isVirtual(), lo.getHardwareAddress(), lo.getMTU() > 0));
        p("found", all(lo.equals(NetworkInterface.getByName("lo")), lo.equals(NetworkInterface.getByIndex(lo.getIndex())),
            NetworkInterface.networkInterfaces().anyMatch(lo::equals), NetworkInterface.getByName("none")));
        p("binding", lo.getInterfaceAddresses().stream().filter(a -> a.getAddress().equals(HOST)).toList());
        p("names", all(InetAddress.getByName("localhost"), InetAddress.getByName("127.0.0.1").getHostName(), HOST.isReachable(60_000)));
        streams();
        datagrams(lo);
        unixDomain(Path.of(args[0]));
        asynchronous();
        p("inherited", System.inheritedChannel());
    }

    static void streams() throws Exception {
        try (var server = ServerSocketChannel.open().bind(ANY_PORT); var bound = SocketChannel.open().bind(ANY_PORT)) {
            m("in use", () -> ServerSocketChannel.open().bind(server.getLocalAddress()));
            m("refused", () -> SocketChannel.open(bound.getLocalAddress()));
            m("refused in time", () -> new Socket().connect(bound.getLocalAddress(), 60_000));
            SocketChannel client = SocketChannel.open(server.getLocalAddress()), peer = server.accept();
            p("ends", all(client.getLocalAddress().equals(peer.getRemoteAddress()), peer.socket().getInetAddress()));
            option(client, SO_RCVBUF, 20_000);
            option(client, SO_SNDBUF, 30_000);
            option(client, SO_LINGER, 7);
            option(client, SO_LINGER, -1);
            option(client, TCP_NODELAY, true);
            option(client, SO_REUSEPORT, true);
            option(client, IP_TOS, 0x10);
            option(client, ExtendedSocketOptions.TCP_KEEPIDLE, 77);
            option(client, ExtendedSocketOptions.TCP_KEEPCOUNT, 3);
            option(client, ExtendedSocketOptions.TCP_KEEPINTERVAL, 5);
            c("bad option", () -> client.setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, 0));
            peer.socket().setOOBInline(true);
            client.write(new ByteBuffer[] {text("ab"), text("c")});
            client.socket().sendUrgentData('!');
            InputStream in = peer.socket().getInputStream();
            p("urgent", new String(in.readNBytes(4)));
            peer.socket().setSoTimeout(10);
            m("time-out", () -> in.read());
            client.setOption(SO_LINGER, 0).close();
            m("reset", () -> peer.read(ByteBuffer.allocate(1)));
            m("write after reset", () -> peer.write(text("x")));
        }
        Pipe pipe = Pipe.open();
        pipe.source().close();
        m("closed pipe", () -> pipe.sink().write(text("x")));
    }

    static void datagrams(NetworkInterface lo) throws Exception {
        try (var a = DatagramChannel.open().bind(ANY_PORT); var b = DatagramChannel.open(StandardProtocolFamily.INET).bind(ANY_PORT)) {
            ByteBuffer small = ByteBuffer.allocate(3);
            a.send(text(""), b.getLocalAddress());
            a.send(text("truncated"), b.getLocalAddress());
            p("empty packet", all(b.receive(small).equals(a.getLocalAddress()), small.position()));
            p("long packet", all(b.receive(small) != null, new String(small.array())));
            m("too long", () -> a.send(ByteBuffer.allocate(70_000), b.getLocalAddress()));
            option(b, IP_MULTICAST_TTL, 0);
            option(b, IP_MULTICAST_LOOP, false);
            option(b, IP_MULTICAST_IF, lo);
            InetAddress group = InetAddress.getByName("239.255.0.1");
            m("membership", () -> b.join(group, lo).block(HOST).unblock(HOST).drop());
            m("membership of one source", () -> b.join(group, lo, HOST).drop());
            SocketAddress before = a.getLocalAddress();
            a.connect(b.getLocalAddress());
            b.connect(b.getLocalAddress()); // now it refuses what a sends
            a.write(text("x"));
            m("unreachable", () -> a.read(small.clear()));
            p("disconnected", a.disconnect().getLocalAddress().equals(before));
        }
    }

    static void unixDomain(Path dir) throws Exception {
        var address = UnixDomainSocketAddress.of(dir.resolve("s"));
        m("no such socket", () -> SocketChannel.open(address));
        m("long path", () -> SocketChannel.open(UnixDomainSocketAddress.of("x".repeat(107))));
        try (var server = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address); var client = SocketChannel.open(address);
             var peer = server.accept()) {
            p("paths", all(server.getLocalAddress().equals(address), "<" + peer.getRemoteAddress() + ">"));
            p("credentials", peer.getOption(ExtendedSocketOptions.SO_PEERCRED).user().equals(Files.getOwner(address.getPath())));
            try (var file = FileChannel.open(Files.writeString(dir.resolve("file"), "contents"))) { file.transferTo(3, 100, client); }
            client.shutdownOutput();
            p("sent file", new String(Channels.newInputStream(peer).readAllBytes()));
        }
    }

    static void asynchronous() throws Exception {
        try (var server = AsynchronousServerSocketChannel.open().bind(ANY_PORT); var client = AsynchronousSocketChannel.open();
             var bound = SocketChannel.open().bind(ANY_PORT)) {
            var accepted = server.accept();
            client.connect(server.getLocalAddress()).get();
            var read = accepted.get().read(ByteBuffer.allocate(10));
            p("asynchronous", all(client.write(text("four")).get(), read.get()));
            m("asynchronously refused", () -> AsynchronousSocketChannel.open().connect(bound.getLocalAddress()).get());
        }
    }
}
