import java.lang.reflect.Field;
import java.util.concurrent.atomic.AtomicIntegerArray;
import sun.misc.Unsafe;

/** An object is finalizable once the constructor of Object has run for it, or once it has been cloned. */
@SuppressWarnings({"deprecation", "removal"})
public class Main extends Check {
    static final int BLANK = 0, WHOLE = 1, LATE = 2, EARLY = 3, ROUNDS = 2000;
    static final AtomicIntegerArray FINALIZED = new AtomicIntegerArray(4);
    static final RuntimeException REFUSAL = new RuntimeException();

    static int refuse(int kind, int refused) {
        if (kind == refused) throw REFUSAL;
        return kind;
    }

    static class Base {
        int kind;

        Base(int kind) { this(refuse(kind, EARLY), null); }

        Base(int kind, Void unused) {
            this.kind = kind;
            refuse(kind, LATE);
        }
    }

    static class Watched extends Base implements Cloneable {
        Watched(int kind) { super(kind); }

        Object twin() throws Exception { return clone(); }

        @Override protected void finalize() { FINALIZED.incrementAndGet(kind); }
    }

    public static void main(String[] args) throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);
        for (int i = 0; i < ROUNDS; i++) {
            attempt(() -> new Base(WHOLE));
            attempt(() -> new Watched(EARLY));
            attempt(() -> new Watched(refuse(BLANK, BLANK)));
            attempt(() -> unsafe.allocateInstance(Watched.class));
            attempt(() -> new Watched(LATE));
            attempt(() -> new Watched(WHOLE).twin());
            attempt(() -> Watched.class.getDeclaredConstructor(int.class).newInstance(WHOLE));
        }
        gcUntil(() -> FINALIZED.get(WHOLE) >= 3 * ROUNDS && FINALIZED.get(LATE) >= ROUNDS);
        System.runFinalization();
        p("blank, whole, thrown late, thrown early", FINALIZED);
    }
}
