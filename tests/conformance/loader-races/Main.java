import java.util.*;
import java.util.concurrent.*;

/** Threads that meet inside one class loader. */
public class Main extends Check {
    /** Lets neither of two threads define its class until both hold the lock for theirs. */
    static class Parallel extends ClassLoader {
        static { registerAsParallelCapable(); }

        final Map<String, byte[]> bytes = new Asm("class public Egg extends Hen, class public Hen extends Egg").bytes;
        final CountDownLatch both = new CountDownLatch(2);

        @Override protected Class<?> findClass(String name) {
            both.countDown();
            task(both::await).run();
            return defineClass(name, bytes.get(name), 0, bytes.get(name).length);
        }
    }

    /** Gives up its lock in the middle of loading, as loaders did before they could be parallel capable. */
    static class Waiting extends Asm {
        final CountDownLatch inside = new CountDownLatch(1);

        Waiting() { super("class public Wanted"); }

        @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
            inside.countDown();
            task(() -> wait()).run();
            return super.findClass(name);
        }
    }

    static FutureTask<Object> load(ClassLoader loader, String name) {
        FutureTask<Object> outcome = new FutureTask<>(() -> attempt(() -> Class.forName(name, false, loader)));
        new Thread(outcome).start();
        return outcome;
    }

    public static void main(String[] args) throws Exception {
        Parallel parallel = new Parallel();
        FutureTask<Object> egg = load(parallel, "Egg"), hen = load(parallel, "Hen");
        p("a circle entered at both classes", all(egg.get(), hen.get()));

        if (Runtime.version().feature() < 21) {
            Waiting waiting = new Waiting();
            FutureTask<Object> first = load(waiting, "Wanted");
            waiting.inside.await();
            if (load(waiting, "Wanted").get() != first.get()) throw new AssertionError(first.get());
        }
    }
}
