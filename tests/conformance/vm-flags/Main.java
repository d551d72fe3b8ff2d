import java.util.function.Supplier;

/** The -XX flags that change what a program sees, and the properties that it cannot set. */
public class Main extends Check {
    static int depth(int n) { return n == 0 ? new Throwable().getStackTrace().length : depth(n - 1); }

    public static void main(String[] args) throws Throwable {
        p("depth", depth(20));
        Supplier<Throwable> made = Throwable::new;
        p("hidden frame", made.get().getStackTrace()[0].getMethodName());
        m("unchecked names", () -> new Asm("class public T, field public a;b I").loadClass("T"));
        p("name", System.getProperty("java.vm.name").equals("Mine"));
        p("direct", java.nio.ByteBuffer.allocateDirect(4096).capacity());
        try {
            p("allocated", new long[1 << 23].length);
        } catch (OutOfMemoryError e) {
            p("caught", e);
        }
    }
}
