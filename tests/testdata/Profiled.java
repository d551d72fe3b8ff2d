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
        for (int round = 0; round < 10; round++) {
            for (long end = System.nanoTime() + 15_000_000; System.nanoTime() < end; ) sink += loop(sink);
            for (long end = System.nanoTime() + 15_000_000; System.nanoTime() < end; ) sink += callStraight(sink);
            for (long end = System.nanoTime() + 15_000_000; System.nanoTime() < end; ) digest.update(data);
        }
        System.out.println("done");
    }

    static long loop(long x) {
        for (int i = 0; i < 10_000; i++) x += i;
        return x;
    }

    static long callStraight(long x) {
        for (int i = 0; i < 1_000; i++) x = locked(straight(x));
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
