import static java.nio.file.StandardOpenOption.*;

import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;

/** Threads that are blocked in a system call are released by an interrupt or a close, and hold up no collection. */
public class Main extends Check {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    interface Opener<T> { T open() throws Exception; }
    interface User<T> { void use(T t) throws Exception; }

    static <T extends Closeable> void release(String label, Opener<T> opener, User<T> user, boolean interrupt) throws Exception {
        try (T resource = opener.open()) {
            var outcome = new CompletableFuture<Object>();
            Thread thread = start(() -> outcome.complete(attempt(() -> user.use(resource))));
            until(() -> isInNative(thread));
            System.gc();
            if (interrupt) thread.interrupt(); else resource.close();
            p(label + (interrupt ? ", interrupted" : ", closed"), outcome.get());
        }
    }

    static <T extends Closeable> void both(String label, Opener<T> opener, User<T> user) throws Exception {
        release(label, opener, user, true);
        release(label, opener, user, false);
    }

    static boolean isInNative(Thread thread) {
        StackTraceElement[] stack = thread.getStackTrace();
        return stack.length > 0 && stack[0].isNativeMethod() && stack[0].getClassName().startsWith("sun.nio.ch")
            && stack[0].getMethodName().matches("read0|write0|accept|receive0|poll|wait|transferTo0");
    }

    static void flood(WritableByteChannel channel) throws IOException {
        for (var buffer = ByteBuffer.allocateDirect(1 << 20); ; buffer.clear()) channel.write(buffer);
    }

    public static void main(String[] args) throws Exception {
        Path fifo = Path.of(args[0], "fifo");
        new ProcessBuilder("mkfifo", fifo.toString()).start().waitFor();
        ByteBuffer one = ByteBuffer.allocate(1);
        var peers = new ArrayList<Closeable>();
        try (var server = ServerSocketChannel.open().bind(ANY_PORT, 2000)) {
            Opener<SocketChannel> client = () -> {
                var channel = SocketChannel.open(server.getLocalAddress());
                peers.add(server.accept());
                return channel;
            };
            both("socket read", client, c -> c.read(one));
            release("socket write", client, Main::flood, true);
            both("accept", () -> ServerSocketChannel.open().bind(ANY_PORT), ServerSocketChannel::accept);
            both("receive", () -> DatagramChannel.open().bind(ANY_PORT), c -> c.receive(one));
            both("pipe read", () -> { Pipe pipe = Pipe.open(); peers.add(pipe.sink()); return pipe.source(); }, c -> c.read(one));
            release("pipe write", () -> { Pipe pipe = Pipe.open(); peers.add(pipe.source()); return pipe.sink(); }, Main::flood, true);
            both("fifo read", () -> FileChannel.open(fifo, READ, WRITE), c -> c.read(one));
            release("fifo write", () -> FileChannel.open(fifo, READ, WRITE), Main::flood, true);
            release("select", Selector::open, Selector::select, true);
            release("timed accept", () -> new ServerSocket(0, 1, ANY_PORT.getAddress()), s -> { s.setSoTimeout(100_000); s.accept(); }, false);

            int crowd = 1000;
            var sockets = new ArrayList<SocketChannel>();
            var threads = new ArrayList<Thread>();
            var outcomes = new ConcurrentHashMap<Object, Integer>();
            for (int i = 0; i < crowd; i++) {
                SocketChannel socket = client.open();
                sockets.add(socket);
                threads.add(start(() -> outcomes.merge(attempt(() -> socket.read(ByteBuffer.allocate(1))), 1, Integer::sum)));
            }
            for (Thread thread : threads) until(() -> isInNative(thread));
            System.gc();
            for (SocketChannel socket : sockets) socket.close();
            for (Thread thread : threads) thread.join();
            p("a crowd", outcomes);
        }
        for (Closeable peer : peers) peer.close();
    }
}
