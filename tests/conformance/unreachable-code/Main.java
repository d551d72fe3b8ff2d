/** Methods that get hot, or throw, and have a handler that nothing can reach. Before version 50 it is not even verified. */
public class Main extends Check {
    /** Gives the length of its argument. The handler h covers only dead code. */
    static final String LIVE = "catch a b h any, aload 0, arraylength, ireturn, ";

    static void run(String label, String version, String dead) {
        Asm asm = new Asm("class " + version + " raw public T, method public static run ([I)I, " + LIVE + dead);
        m(label + ", given null", () -> asm.call("T", "run", (Object) null));
        c(label + ", when hot", () -> {
            java.lang.reflect.Method run = asm.loadClass("T").getMethod("run", int[].class);
            int sum = 0;
            for (int i = 0; i < 12_000; i++) sum += (int) run.invoke(null, new int[3]);
            return sum;
        });
    }

    public static void main(String[] args) {
        run("jumps back to dead code", "v61", "a: frame [I /, iconst_0, ireturn, b: h: frame [I / ~Throwable, pop, goto a");
        run("switches back to dead code", "v49", "a: iconst_0, ireturn, b: h: pop, iconst_0, tableswitch 0 a a");
        run("pops too much", "v49", "a: nop, b: h: repeat 20 pop, iconst_0, ireturn");
        run("copies too much", "v49", "a: nop, b: h: dup2_x2, ireturn");
        run("falls off the end", "v49", "a: nop, b: h: pop, lconst_0, lconst_0, lcmp");
    }
}
