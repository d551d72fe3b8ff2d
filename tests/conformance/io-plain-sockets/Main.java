import java.io.*;
import java.net.*;
import java.util.concurrent.CompletableFuture;

/** The socket implementations from before NIO, on the loopback interface. */
public class Main extends Check {
    static final InetAddress HOST = InetAddress.getLoopbackAddress();

    static void closeDuring(String label, Closeable socket, Action action) throws Exception {
        var outcome = new CompletableFuture<Throwable>();
        Thread thread = start(() -> outcome.complete(thrown(action)));
        until(() -> {
            StackTraceElement[] stack = thread.getStackTrace();
            return stack.length > 0 && stack[0].isNativeMethod() && stack[0].getMethodName().matches("socket(Read0|Accept)|receive0");
        });
        socket.close();
        p(label, outcome.get());
    }

    public static void main(String[] args) throws Exception {
        try (var server = new ServerSocket(0, 5, HOST); var bound = new Socket()) {
            bound.bind(new InetSocketAddress(HOST, 0));
            m("in use", () -> new ServerSocket(server.getLocalPort(), 5, HOST));
            m("refused", () -> new Socket(HOST, bound.getLocalPort()));
            Socket client = new Socket(HOST, server.getLocalPort()), peer = server.accept();
            p("ends", all(client.getLocalPort() == peer.getPort(), peer.getInetAddress(), client.getLocalAddress()));
            client.setTcpNoDelay(true);
            client.setSendBufferSize(30_000);
            client.setSoLinger(true, 4);
            client.setTrafficClass(0x10);
            p("options", all(client.getTcpNoDelay(), client.getKeepAlive(), client.getSendBufferSize(), client.getSoLinger(), peer.getSoLinger(), client.getTrafficClass()));
            client.getOutputStream().write("abc".getBytes());
            InputStream in = peer.getInputStream();
            p("read", all(in.read(), in.available(), in.skip(2)));
            peer.setSoTimeout(10);
            m("read time-out", () -> in.read());
            peer.setSoTimeout(0);
            client.shutdownOutput();
            p("end", in.read());
            closeDuring("closed read", client, () -> client.getInputStream().read());
            server.setSoTimeout(10);
            m("accept time-out", () -> server.accept());
            server.setSoTimeout(0);
            closeDuring("closed accept", server, server::accept);
        }
        try (var a = new DatagramSocket(0, HOST); var b = new MulticastSocket(new InetSocketAddress(HOST, 0))) {
            var packet = new DatagramPacket(new byte[5], 1, 3);
            a.send(new DatagramPacket("packet".getBytes(), 6, b.getLocalSocketAddress()));
            b.receive(packet);
            p("packet", all(packet.getData(), packet.getLength(), packet.getAddress(), packet.getPort() == a.getLocalPort()));
            NetworkInterface lo = NetworkInterface.getByInetAddress(HOST);
            p("default interface", b.getNetworkInterface().getIndex());
            b.setTimeToLive(0);
            b.setNetworkInterface(lo);
            b.setOption(StandardSocketOptions.IP_MULTICAST_LOOP, false);
            p("options", all(b.getTimeToLive(), b.getNetworkInterface().getName(), b.getOption(StandardSocketOptions.IP_MULTICAST_LOOP), a.getBroadcast()));
            var group = new InetSocketAddress("239.255.0.1", 0);
            m("membership", () -> { b.joinGroup(group, lo); b.leaveGroup(group, lo); });
            a.connect(b.getLocalSocketAddress());
            b.connect(b.getLocalSocketAddress()); // now it refuses what a sends
            a.send(new DatagramPacket(new byte[1], 1));
            m("unreachable", () -> a.receive(packet));
            a.disconnect();
            a.setSoTimeout(10);
            m("receive time-out", () -> a.receive(packet));
            a.setSoTimeout(0);
            closeDuring("closed receive", a, () -> a.receive(packet));
        }
    }
}
