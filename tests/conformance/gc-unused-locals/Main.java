import java.lang.ref.WeakReference;

/** In a method that runs once, a local variable keeps its object until it is overwritten, even if it is never read again. */
public class Main extends Check {
    static boolean survives(Object argument, WeakReference<Object> reference) {
        System.gc();
        return reference.get() != null;
    }

    public static void main(String[] args) {
        Object object = new Object();
        WeakReference<Object> reference = new WeakReference<>(object);
        System.gc();
        p("in a local", reference.get() != null);
        p("in a parameter", survives(object, (object = null) == null ? reference : null));
        System.gc();
        p("overwritten", reference.get() != null);
    }
}
