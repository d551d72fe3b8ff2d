import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;

/** Which calls of Object.wait count as being blocked. The main thread is found by its ID, which no other may have. */
@SuppressWarnings("deprecation")
public class Main {
    static final Object lock = new Object();
    static boolean notified;

    interface Wait {
        void run() throws InterruptedException;
    }

    static ThreadInfo info() {
        return ManagementFactory.getThreadMXBean().getThreadInfo(Thread.currentThread().getId());
    }

    static void count(String name, Wait wait) throws InterruptedException {
        synchronized (lock) {
            ThreadInfo before = info();
            wait.run();
            ThreadInfo after = info();
            System.out.println(name + ": waited " + (after.getWaitedCount() > before.getWaitedCount())
                + ", blocked " + (after.getBlockedCount() > before.getBlockedCount()));
        }
    }

    public static void main(String[] args) throws InterruptedException {
        var threads = Thread.getAllStackTraces().keySet();
        System.out.println("IDs differ: " + (threads.stream().map(Thread::getId).distinct().count() == threads.size()));
        info();
        count("timed out", () -> lock.wait(1));
        count("notified", () -> {
            new Thread(() -> {
                synchronized (lock) {
                    notified = true;
                    lock.notify();
                }
            }).start();
            while (!notified) lock.wait();
        });
    }
}
