import java.io.*;
import java.net.*;
import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
import java.util.function.*;

/** What the tests of package java call. */
public class Subject {
    public static final int CONSTANT = 7;
    public static volatile long counter;
    public String text = "start";
    private byte secret = -1;

    public Subject() {}
    public Subject(String text) { this.text = text; }

    public static int add(int a, int b) { return a + b; }
    public static int length(byte[] data) { return data.length; }
    public static Object same(Object o) { return o; }
    public static String show(Object o) { return o == null ? "null" : o.getClass().getSimpleName() + " " + Arrays.deepToString(new Object[] {o}); }
    public static String small(byte b, short s, char c, float f) { return b + " " + s + " " + c + " " + f; }
    public static long widest(long n) { return n; }
    public static long boxed(Long n) { return n; }
    public static long sum(long[] all) { return Arrays.stream(all).sum(); }
    public static boolean isTheFalse(Object o) { return o == Boolean.FALSE; }
    public static Object[] cycle() { Object[] a = {null}; a[0] = a; return a; }
    public static byte[] megabyte() { return new byte[1 << 20]; }

    public static String pick(int x) { return "int"; }
    public static String pick(long x) { return "long"; }
    public static String pick(double x) { return "double"; }
    public static String pick(char x) { return "char"; }
    public static String pick(Object x) { return "Object"; }
    public static String pick(CharSequence x) { return "CharSequence"; }
    public static String pick(String x) { return "String"; }
    public static String pick(int[] x) { return "int[]"; }
    public static String pick(String x, Object... rest) { return "Object... " + rest.length; }
    private static String pick(boolean x) { return "private"; }

    public static void fail(String message) {
        throw new IllegalStateException(message, new IOException("below"));
    }
    public static int recurse(int n) { return recurse(n + 1) + 1; }

    static void interruptSelf() { Thread.currentThread().interrupt(); }

    static native long twice(long n);
    native String label(String prefix, double d, boolean b);
    static native int again(int depth);
    static native void unbound();
    static long callTwice(int times) { long n = 0; for (int i = 0; i < times; i++) n += twice(i); return n; }
    static synchronized int locked(IntSupplier inner) { return inner.getAsInt(); }
    static String catching(Callable<?> task) {
        try { return "got " + task.call(); } catch (Exception e) { return e.toString(); }
    }

    // Ways to never return. Each says when it has begun.
    static final ReentrantLock lock = new ReentrantLock();
    static final Object monitor = new Object();
    static volatile boolean cleanedUp, ranUnlocked;

    static void spin(Runnable begun) { begun.run(); while (true) {} }
    static void stubborn(Runnable begun) {
        begun.run();
        while (true) try { while (true) counter++; } catch (Throwable t) {}
    }
    static void sleep(Runnable begun) throws Exception { begun.run(); Thread.sleep(Long.MAX_VALUE); }
    static void await(Runnable begun) throws Exception { synchronized (monitor) { begun.run(); while (true) monitor.wait(); } }
    static void take(Runnable begun) throws Exception { var q = new LinkedBlockingQueue<>(); begun.run(); q.take(); }
    static void library(Runnable begun) { var s = java.util.stream.LongStream.range(0, Long.MAX_VALUE); begun.run(); s.sum(); }
    static void accept(Runnable begun) throws Exception {
        try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) { begun.run(); server.accept(); }
    }
    static void select(Runnable begun) throws Exception { try (var s = Selector.open()) { begun.run(); while (true) s.select(); } }
    static void read(Runnable begun) throws Exception { begun.run(); System.in.read(); }
    static void holding(Runnable begun) {
        lock.lock();
        try { synchronized (monitor) { spin(begun); } } finally { lock.unlock(); cleanedUp = true; }
    }
    static void contend(Runnable begun) {
        try {
            begun.run();
            guarded();
        } finally { cleanedUp = true; }
    }
    static synchronized void guarded() { try { spin(() -> {}); } finally { ranUnlocked = true; } }
    static synchronized void hog(Runnable begun) throws Exception { sleep(begun); }
    static boolean isFree() { synchronized (monitor) { return !lock.isLocked(); } }

    static Runnable duringInit;
    static class Slow {
        static int value;
        static { duringInit.run(); for (int i = 0; i < 30_000; i++) value++; }
    }
    static void initialize() { counter = Slow.value; while (true) {} }

    static final List<Object> kept = new ArrayList<>();

    /** Takes one of each kind of thing from the operating system, and leaves threads waiting on them. */
    static void hoard(String folder) throws Exception {
        Path dir = Path.of(folder), file = Files.write(dir.resolve("data"), new byte[1 << 16]);
        var server = ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        var client = SocketChannel.open(server.getLocalAddress());
        var channel = FileChannel.open(file);
        var selector = Selector.open();
        var watcher = dir.getFileSystem().newWatchService();
        var child = new ProcessBuilder("cat").start();
        Collections.addAll(kept, server, client, server.accept(), channel, channel.map(FileChannel.MapMode.READ_ONLY, 0, 1 << 16),
            selector, watcher, child, new FileInputStream(file.toFile()), Files.newDirectoryStream(dir), Pipe.open(),
            SocketChannel.open(StandardProtocolFamily.UNIX), ByteBuffer.allocateDirect(16 << 20));
        List<Callable<?>> waits = List.of(server::accept, selector::select, watcher::take, child.getInputStream()::read,
            () -> client.read(ByteBuffer.allocate(1)), System.in::read, () -> { while (true) counter++; });
        for (var wait : waits) new Thread(new FutureTask<>(wait)).start();
    }

    static void streams() throws Exception {
        System.out.println(new BufferedReader(new InputStreamReader(System.in, "UTF-8")).readLine() + " é");
        System.err.print("to stderr");
        new FileOutputStream(FileDescriptor.out).getChannel().write(ByteBuffer.wrap("by channel".getBytes()));
    }

    public static void main(String[] args) {
        String name = Thread.currentThread().getName();
        new Thread(() -> {
            LockSupport.parkNanos(20_000_000);
            System.out.println(name + " " + String.join("+", args));
        }).start();
    }
}
