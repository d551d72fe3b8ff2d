/** Thread.stop of a thread that waits for a monitor, and of one that has not been started. */
@SuppressWarnings({"deprecation", "removal"})
public class Main {
    static final Object lock = new Object();

    static void block() {
        try {
            synchronized (lock) {
                while (true) Thread.onSpinWait();
            }
        } catch (ThreadDeath e) {
            System.out.println("caught in the same method, holding the lock: " + Thread.holdsLock(lock));
        }
    }

    static void bareBlock() {
        synchronized (lock) {
            while (true) Thread.onSpinWait();
        }
    }

    static void stopWhileBlocked(Runnable task) throws InterruptedException {
        Thread thread = new Thread(() -> {
            try {
                task.run();
                System.out.println("returned");
            } catch (Throwable e) {
                System.out.println("threw " + e);
            }
        });
        synchronized (lock) {
            thread.start();
            while (thread.getState() != Thread.State.BLOCKED) Thread.sleep(1);
            thread.stop();
        }
        thread.join();
    }

    public static void main(String[] args) throws InterruptedException {
        stopWhileBlocked(Main::block);
        stopWhileBlocked(Main::bareBlock);

        Thread unborn = new Thread(() -> System.out.println("ran"));
        unborn.stop();
        unborn.start();
        unborn.join();
        System.out.println("stopped before its start: " + unborn.getState());
    }
}
