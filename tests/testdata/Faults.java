import java.io.BufferedWriter;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.RandomAccessFile;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** Meets one fault of its surroundings, which its argument names. */
public class Faults {
    interface Action { void run() throws Exception; }

    static void attempt(Action action) {
        try {
            action.run();
            System.err.println("no failure");
        } catch (Exception | InternalError e) {
            System.err.println(e instanceof InternalError ? "InternalError" : e);
        }
    }

    /** The shell has sent standard output to a full disk or a closed pipe. */
    static void output() {
        for (int i = 0; i < 1_000_000 && !System.out.checkError(); i++) System.out.println("line " + i);
        System.err.println("error seen: " + System.out.checkError());
        attempt(() -> {
            try (var out = new BufferedWriter(new OutputStreamWriter(new FileOutputStream(java.io.FileDescriptor.out)))) {
                out.write("more");
            }
        });
    }

    static void descriptors() throws IOException {
        Files.readAllBytes(Path.of("/dev/null"));
        List<FileInputStream> open = new ArrayList<>();
        Action fill = () -> { while (true) open.add(new FileInputStream("/dev/null")); };
        Action read = () -> Files.readAllBytes(Path.of("/dev/null"));
        attempt(fill);
        attempt(read);
        for (FileInputStream in : open) in.close();
        attempt(read);
    }

    static int sink;

    static void truncation() throws IOException {
        try (RandomAccessFile file = new RandomAccessFile("mapped", "rw")) {
            MappedByteBuffer buffer = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 1 << 20);
            buffer.put(10, (byte) 42);
            file.setLength(100);
            // HotSpot reports the fault a little after the access.
            attempt(() -> { sink = buffer.get(1 << 19); Thread.sleep(1); });
            System.err.println("kept: " + buffer.get(10));
        }
    }

    /** Either status may win. The hook runs once and whole. */
    static void exitRace() {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.err.println("hook")));
        CountDownLatch go = new CountDownLatch(1);
        for (int i = 0; i < 3; i++) {
            Thread t = new Thread(() -> {
                while (go.getCount() > 0) Thread.onSpinWait();
                System.exit(0);
            });
            t.setDaemon(true);
            t.start();
        }
        go.countDown();
    }

    /** Collects without end, until a signal comes. */
    static void collections() {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.err.println("hook")));
        List<int[]> live = new ArrayList<>();
        for (int i = 0; i < 500_000; i++) live.add(new int[2]);
        System.out.println("ready");
        while (!live.isEmpty()) System.gc();
    }

    static void deadlock() throws InterruptedException {
        Object[] locks = {new Object(), new Object()};
        CountDownLatch holding = new CountDownLatch(2);
        Thread[] threads = new Thread[2];
        for (int i = 0; i < 2; i++) {
            int mine = i;
            threads[i] = new Thread(() -> {
                synchronized (locks[mine]) {
                    holding.countDown();
                    while (holding.getCount() > 0) Thread.yield();
                    synchronized (locks[1 - mine]) { System.err.println("no deadlock"); }
                }
            }, "side-" + i);
            threads[i].start();
        }
        while (threads[0].getState() != Thread.State.BLOCKED || threads[1].getState() != Thread.State.BLOCKED) Thread.sleep(1);
        System.out.println("ready");
    }

    /** Has more threads waiting in a system call than Go allows by default. The shell has made the pipe. */
    static void readers() throws IOException, InterruptedException {
        RandomAccessFile writer = new RandomAccessFile("pipe", "rw");
        FileInputStream pipe = new FileInputStream("pipe");
        CountDownLatch ended = new CountDownLatch(10_050);
        for (long i = ended.getCount(); i > 0; i--) {
            new Thread(() -> {
                try {
                    if (pipe.read() < 0) ended.countDown();
                } catch (IOException e) {
                    throw new AssertionError(e);
                }
            }).start();
        }
        while (new java.io.File("/proc/self/task").list().length < ended.getCount()) Thread.sleep(50);
        writer.close();
        attempt(ended::await);
    }

    /** Maps until that fails, and then needs memory for other things. HotSpot itself dies of this. */
    static void mappings() throws IOException {
        List<Object> kept = new ArrayList<>();
        try (RandomAccessFile file = new RandomAccessFile("mapped", "rw")) {
            attempt(() -> { while (kept.size() < 100_000) kept.add(file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 1)); });
        }
        attempt(() -> { for (int i = 0; i < 500_000; i++) kept.add(Integer.toString(i).intern()); });
    }

    /** Starts threads that never end, until that fails, and notes how many there were. */
    static void leak() {
        try {
            for (sink = 0; sink < 5000; sink++) {
                Thread leaked = new Thread(() -> { while (true) java.util.concurrent.locks.LockSupport.park(); });
                leaked.setDaemon(true);
                leaked.start();
            }
        } catch (OutOfMemoryError e) {
            return;
        }
        throw new AssertionError("no limit");
    }

    static int peek(sun.misc.Unsafe unsafe, long offset) { return unsafe.getInt(Faults.class, offset); }

    /** Reads far beyond an object, as a bug in the VM might, once the code that does so is hot. */
    static void wild() throws ReflectiveOperationException {
        var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        for (int i = 0; i <= 1000; i++) sink += peek((sun.misc.Unsafe) field.get(null), i < 1000 ? 8 : 1L << 50);
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "output" -> output();
            case "descriptors" -> descriptors();
            case "truncation" -> truncation();
            case "exit" -> exitRace();
            case "collections" -> collections();
            case "deadlock" -> deadlock();
            case "readers" -> readers();
            case "mappings" -> mappings();
            case "wild" -> wild();
            default -> System.err.println(new byte[32 << 20].length);
        }
    }
}
