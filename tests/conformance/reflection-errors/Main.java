import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;

/** What reflective calls and array accesses return and throw, through the VM's own accessors. */
public class Main {
    interface Action { Object run() throws Throwable; }

    static void show(String label, Action action) {
        try {
            Object result = action.run();
            System.out.println(label + ": " + (result == null ? null : Arrays.deepToString(new Object[] {result}) + " " + result.getClass().getName()));
        } catch (Throwable t) {
            System.out.println(label + ": " + t + (t.getCause() == null ? "" : " <- " + t.getCause()));
        }
    }

    static abstract class Shape { Shape() {} abstract int sides(); }
    static class Square extends Shape { Square(int n) { if (n < 0) throw new ArithmeticException("n"); } int sides() { return 4; } }
    static class Broken { static { if (true) throw new IllegalStateException("init"); } static void m() {} }
    interface Named { default String name() { return "default"; } private String secret() { return "secret"; } }
    static class Plain implements Named {}

    static String all(boolean z, byte b, char c, short s, int i, long j, float f, double d) { return "" + z + b + c + s + i + j + f + d; }
    static byte minus() { return -1; }
    static void nothing() {}
    static void text(String s) {}

    static Method method(Class<?> c, String name) {
        return Arrays.stream(c.getDeclaredMethods()).filter(m -> m.getName().equals(name)).findFirst().get();
    }

    public static void main(String[] args) throws Throwable {
        Object[] values = {true, (byte) -2, '\uff01', (short) -3, -16777217, 1L << 53 | 1, 1.5f, 2.5, "s", null};
        Class<?>[] types = {boolean.class, byte.class, char.class, short.class, int.class, long.class, float.class, double.class, String.class};
        for (Class<?> type : types) {
            StringBuilder row = new StringBuilder(type.getName());
            for (Object value : values) {
                Object array = Array.newInstance(type, 1);
                try {
                    Array.set(array, 0, value);
                    Object got = Array.get(array, 0);
                    row.append(" | ").append(got instanceof Character c ? (int) c : got instanceof Number n ? (Object) n.longValue() : got);
                } catch (IllegalArgumentException e) {
                    row.append(" | ").append(e.getMessage());
                }
            }
            System.out.println(row);
        }
        show("length of null", () -> Array.getLength(null));
        show("length of string", () -> Array.getLength(""));
        show("get past end", () -> Array.get(new int[1], 1));
        show("set before start", () -> { Array.set(new String[1], -1, 1); return null; });
        show("getInt of objects", () -> Array.getInt(new Integer[1], 0));
        show("setInt of objects", () -> { Array.setInt(new Integer[1], 0, 1); return null; });
        show("getInt of longs", () -> Array.getInt(new long[1], 0));
        show("getDouble of bytes", () -> Array.getDouble(new byte[] {-5}, 0));
        show("setByte of longs", () -> { long[] a = {0}; Array.setByte(a, 0, (byte) -5); return a; });
        show("setLong of floats", () -> { float[] a = {0}; Array.setLong(a, 0, -5); return a; });
        show("void array", () -> Array.newInstance(void.class, 1));
        show("negative", () -> Array.newInstance(int.class, -4));
        show("negative inner", () -> Array.newInstance(int.class, 0, -4));
        show("no dimensions", () -> Array.newInstance(int.class, new int[0]));
        show("256 dimensions", () -> Array.newInstance(int.class, new int[256]));
        show("255 more", () -> Array.newInstance(int[].class, new int[255]));
        show("null component", () -> Array.newInstance(null, 1));
        show("nested", () -> Array.newInstance(int[].class, 2, 1));

        Method all = method(Main.class, "all"), sides = method(Shape.class, "sides");
        byte one = 1;
        show("widened", () -> all.invoke(null, true, one, 'c', one, 'a', 2, 3L, 4f));
        show("narrowed", () -> all.invoke(null, true, 1, 'c', one, 'a', 2, 3L, 4f));
        show("null primitive", () -> all.invoke(null, null, one, 'c', one, 'a', 2, 3L, 4f));
        show("too few", () -> all.invoke(null, true));
        show("no array", () -> all.invoke(null, (Object[]) null));
        show("byte", () -> method(Main.class, "minus").invoke(null));
        show("void", () -> method(Main.class, "nothing").invoke("ignored"));
        show("wrong reference", () -> method(Main.class, "text").invoke(null, 1));
        show("virtual", () -> sides.invoke(new Square(1)));
        show("wrong receiver", () -> sides.invoke("x"));
        show("default", () -> method(Named.class, "name").invoke(new Plain()));
        show("private of interface", () -> method(Named.class, "secret").invoke(new Plain()));
        show("initialiser", () -> method(Broken.class, "m").invoke(null));
        show("abstract class", () -> Shape.class.getDeclaredConstructor().newInstance());
        show("constructor throws", () -> Square.class.getDeclaredConstructor(int.class).newInstance(-1));
        show("constructor count", () -> Square.class.getDeclaredConstructor(int.class).newInstance());
        show("invokeExact", () -> method(MethodHandle.class, "invokeExact").invoke(MethodHandles.zero(int.class), (Object) new Object[0]));
        show("caller", () -> ((MethodHandles.Lookup) MethodHandles.class.getMethod("lookup").invoke(null)).lookupClass());
    }
}
