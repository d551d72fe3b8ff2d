import java.security.MessageDigest;

/** Divides its time among a loop, a method with no loop or call, and a native method, while another thread sleeps. */
public class Profiled {
    static long sink;

    public static void main(String[] args) throws Exception {
        Thread sleeper = new Thread(Profiled::sleep, "sleeper");
        sleeper.setDaemon(true);
        sleeper.start();
        MessageDigest digest = MessageDigest.getInstance("MD5");
        byte[] data = new byte[1 << 20];
        keepBusy(() -> sink += loop(sink));
        keepBusy(() -> sink += callStraight(sink));
        keepBusy(() -> digest.update(data));
        System.out.println("done");
        System.exit(0);
    }

    /** Goes by the processor's clock, so that the work gets its samples however busy the machine is. */
    static void keepBusy(Runnable work) {
        for (long end = usedMillis() + 250; usedMillis() < end; ) {
            for (long pause = System.nanoTime() + 10_000_000; System.nanoTime() < pause; ) work.run();
        }
    }

    static long usedMillis() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toMillis();
    }

    static long loop(long x) {
        for (int i = 0; i < 10_000; i++) x += i;
        return x;
    }

    static long callStraight(long x) {
        for (int i = 0; i < 1_000; i++) x = straight(x);
        for (int i = 0; i < 1_000; i++) x = locked(x); // apart, since a locked instruction waits for the divisions before it
        return x;
    }

    static long straight(long x) {
        return x / (x >>> 50 | 3) / (x >>> 51 | 5) / (x >>> 52 | 7) / (x >>> 53 | 9) / (x >>> 54 | 11) / (x >>> 55 | 13) * 31 + x + 1;
    }

    static synchronized long locked(long x) {
        return x;
    }

    static void sleep() {
        try {
            Thread.sleep(Long.MAX_VALUE);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
