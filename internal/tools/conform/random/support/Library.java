import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.function.LongUnaryOperator;

/** Small methods that lead into method handles, lambdas and strings, for the stitcher to inline and see through. */
public final class Library {
    private static final MethodHandle RANK, SCALE, MAX, LEAF;
    private static final VarHandle ID, ELEMENT = MethodHandles.arrayElementVarHandle(long[].class);

    static {
        try {
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            RANK = lookup.findVirtual(Node.class, "rank", methodType(int.class));
            SCALE = lookup.findVirtual(Shape.class, "scale", methodType(double.class, double.class, int.class));
            MAX = MethodHandles.insertArguments(lookup.findStatic(Math.class, "max", methodType(int.class, int.class, int.class)), 0, 2);
            LEAF = lookup.findConstructor(Node.Leaf.class, methodType(void.class, int.class));
            ID = lookup.findVarHandle(Node.class, "id", int.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    private record Pair(int first, long second) {}

    private static final Pair PAIR = new Pair(7, -9);

    public static int rank(Node node) throws Throwable {
        return (int) RANK.invokeExact(node);
    }

    public static double scale(Node node, double x, int by) throws Throwable {
        return (double) SCALE.invokeExact((Shape) node, x, by);
    }

    public static int max(int x) throws Throwable {
        return (int) MAX.invokeExact(x);
    }

    public static Node leaf(int id) throws Throwable {
        return (Node.Leaf) LEAF.invokeExact(id);
    }

    public static int addToId(Node node, int x) {
        return (int) ID.getAndAdd(node, x);
    }

    public static long exchange(long[] array, int index, long x) {
        return (long) ELEMENT.getAndSet(array, index & 3, x);
    }

    public static long lambda(int by, long x) {
        LongUnaryOperator shift = y -> y << by;
        return shift.applyAsLong(x);
    }

    public static long pair(int x, long y) {
        Pair pair = x == 0 ? PAIR : new Pair(x, y);
        return pair.second - pair.first + PAIR.first;
    }

    public static int charAt(int index) {
        return "α\uffffb\u8000".charAt(index & 3);
    }

    public static int setCharAt(int index, int c) {
        StringBuilder text = new StringBuilder("αβγδ");
        text.setCharAt(index & 3, (char) c);
        return text.charAt(1);
    }

    public static Object box(int x) {
        return x;
    }
}
