import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;

/** Litmus tests (JLS §17.4, §17.5). Two threads race on each of many fresh states; a forbidden outcome must never show. */
public class Main {
    static final int STATES = 2000, ROUNDS = 40;

    static final class Frozen {
        final int value;
        final int[] contents;

        Frozen(int value) {
            this.value = value;
            contents = new int[] {value};
        }
    }

    static final class State {
        volatile int x, y;
        volatile long wide;
        int plain, other, first, second;
        Frozen frozen;
        final ReentrantLock lock = new ReentrantLock();
    }

    interface Side { void run(State s); }

    interface Outcome { boolean isForbidden(State s); }

    static void race(String name, Side left, Side right, Outcome outcome) throws InterruptedException {
        int forbidden = 0;
        for (int round = 0; round < ROUNDS; round++) {
            State[] states = new State[STATES];
            for (int i = 0; i < STATES; i++) states[i] = new State();
            AtomicInteger arrived = new AtomicInteger();
            Thread other = new Thread(() -> sweep(states, right, arrived));
            other.start();
            sweep(states, left, arrived);
            other.join();
            for (State s : states) if (outcome.isForbidden(s)) forbidden++;
        }
        System.out.println(name + ": " + forbidden + " forbidden");
    }

    /** The threads meet now and then, so that they stay on the same states; but neither waits long for the other. */
    static void sweep(State[] states, Side side, AtomicInteger arrived) {
        for (int i = 0; i < states.length; i++) {
            if (i % 50 == 0) {
                int goal = 2 * (i / 50 + 1);
                arrived.incrementAndGet();
                for (int spins = i == 0 ? 20_000 : 500; arrived.get() < goal && spins > 0; spins--) Thread.onSpinWait();
            }
            side.run(states[i]);
        }
    }

    static void count(State s) {
        s.lock.lock();
        s.other++;
        s.lock.unlock();
        synchronized (s) { s.plain++; }
    }

    public static void main(String[] args) throws InterruptedException {
        race("volatile stores are not buffered", s -> { s.x = 1; s.first = s.y; }, s -> { s.y = 1; s.second = s.x; },
            s -> s.first == 0 && s.second == 0);
        race("a volatile store publishes", s -> { s.plain = 1; s.x = 1; }, s -> { s.second = s.plain; s.first = s.x; s.second = s.plain; },
            s -> s.first == 1 && s.second == 0);
        race("volatile loads keep their order", s -> s.x = 1, s -> { s.first = s.x; s.second = s.x; }, s -> s.first > s.second);
        race("a volatile long is whole", s -> s.wide = -1, s -> { long seen = s.wide; s.first = seen == 0 || seen == -1 ? 0 : 1; },
            s -> s.first != 0);
        race("final fields are frozen", s -> s.frozen = new Frozen(7),
            s -> { Frozen f = s.frozen; s.first = f == null ? 14 : f.value + f.contents[0]; }, s -> s.first != 14);
        race("locks exclude", Main::count, Main::count, s -> s.plain != 2 || s.other != 2);

        State s = new State();
        Thread spinner = new Thread(() -> { while (s.x == 0) s.plain++; });
        spinner.start();
        Thread.sleep(20);
        s.x = 1;
        spinner.join();
        System.out.println("a loop sees a volatile store");
    }
}
