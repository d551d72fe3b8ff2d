/** After main throws, its handler runs, then the other threads finish, then the shutdown hooks run, and the status is 1. */
public class MainThrows {
    public static void main(String[] args) {
        Thread main = Thread.currentThread();
        main.setUncaughtExceptionHandler((thread, e) -> System.out.println(thread.getName() + " threw " + e));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        new Thread(() -> {
            try {
                main.join();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            System.out.println("main is " + main.getState());
        }).start();
        throw new IllegalStateException("on purpose");
    }
}
