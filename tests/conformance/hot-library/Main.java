import java.lang.ref.PhantomReference;
import java.lang.ref.WeakReference;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** The small methods of the library that an engine may replace, at every length and offset, and often enough to be hot. */
public class Main {
    static final int[] LONG = {1007, 1008, 1023, 1024, 1025, 1040, 5000};
    static long sum;

    static void add(long value) { sum = 31 * sum + value; }

    static void report(String what) {
        System.out.println(what + ": " + sum);
        sum = 0;
    }

    static void strings(int length, Random random) {
        byte[] bytes = new byte[length];
        for (int i = 0; i < length; i++) bytes[i] = (byte) ('a' + random.nextInt(20));
        String text = new String(bytes, StandardCharsets.ISO_8859_1);
        add(text.equals(new String(bytes, StandardCharsets.UTF_8)) ? 1 : 0);
        add(text.equals(text + "\0") || (text + "\0").equals(text) ? 1 : 0);
        for (int at = length - 1; at >= 0; at -= at < 70 || length - at < 20 ? 1 : 97) {
            byte[] other = bytes.clone();
            other[at] = (byte) 0xe9;
            String changed = new String(other, StandardCharsets.ISO_8859_1);
            add(text.equals(changed) ? 1 : 0);
            for (int from : new int[] {-1, 0, 1, at, at + 1, length, length + 1}) {
                add(changed.indexOf(0xe9, from));
                add(changed.indexOf(0, from));
                add(changed.indexOf(0x1e9, from));
            }
            add(new String(other, 0, at, StandardCharsets.UTF_8).hashCode());
            add(new String(other, at / 2, length - at / 2, StandardCharsets.UTF_8).hashCode());
            add(new String(other, at + 1, length - at - 1, StandardCharsets.US_ASCII).hashCode());
            add(changed.getBytes(StandardCharsets.UTF_8).length);
        }
    }

    static class Point implements Cloneable {
        long x;
        Object label = "p";

        @Override
        protected Point clone() throws CloneNotSupportedException { return (Point) super.clone(); }
    }

    /** Small enough to be inlined, with a handler that first runs when its caller is hot. */
    static long orElse(long[] values, int index, double fallback) {
        long scaled = (long) (fallback * 2);
        try {
            return values[index];
        } catch (ArrayIndexOutOfBoundsException e) {
            return scaled + index;
        }
    }

    static void copies(int length) throws CloneNotSupportedException {
        Point point = new Point();
        point.x = length;
        add(point.clone().x + point.clone().label.hashCode());
        Number[] numbers = (Number[]) java.lang.reflect.Array.newInstance(Integer.class, length);
        Arrays.fill(numbers, length);
        add(Arrays.hashCode(Arrays.copyOf(numbers, length + 1, Object[].class)) + numbers.getClass().getName().hashCode());
        for (Object target : new Object[] {new Number[length], new Long[length], new Comparable<?>[length], new int[length], point, "text"}) {
            try {
                System.arraycopy(numbers, 0, target, 0, length);
                add(Arrays.hashCode((Object[]) target));
            } catch (ArrayStoreException e) {
                add(-1);
            }
        }
        try {
            add(((char[]) java.lang.reflect.Array.newInstance(char.class, 500 - length)).length);
        } catch (NegativeArraySizeException e) {
            add(-2);
        }
    }

    static void clones(int length) {
        short[] shorts = new short[length];
        long[] longs = new long[length];
        Integer[] boxes = new Integer[length];
        for (int i = 0; i < length; i++) longs[i] = boxes[i] = (int) (shorts[i] = (short) (i - 3));
        synchronized (shorts) {
            short[] twin = shorts.clone();
            add(Arrays.hashCode(twin) + (Thread.holdsLock(twin) || twin == shorts ? 1 : 0));
        }
        add(Arrays.hashCode(longs.clone()));
        add(Arrays.hashCode(boxes.clone()) + boxes.clone().getClass().getName().hashCode());
    }

    public static void main(String[] args) throws Exception {
        Random random = new Random(1);
        for (int length = 0; length < 70; length++) strings(length, random);
        for (int length : LONG) strings(length, random);
        report("strings");

        for (int length = 0; length < 600; length++) clones(length);
        report("clones");

        for (int length = 0; length < 600; length++) copies(length);
        report("copies");

        long[] values64 = new long[200_000];
        for (int i = 0; i < values64.length + 1000; i++) add(3L * i + (i ^ orElse(values64, i, i * 0.25)));
        report("a late handler");

        Class<?>[] classes = {int.class, long.class, Object.class, Number.class, Integer.class, Comparable.class, List.class,
            Iterable.class, int[].class, Object[].class, Number[].class, Integer[][].class, Comparable[].class, Cloneable.class};
        Object[] values = {null, 1, "s", new int[0], new Integer[0], List.of()};
        WeakReference<Object> weak = new WeakReference<>(classes);
        PhantomReference<Object> phantom = new PhantomReference<>(classes, null);
        double[] numbers = {0.0, -0.0, 0.5, -0.5, 1.5, 2.5, -2.5, 0.49999999999999994, 4503599627370497.0, -1e300, Double.MIN_VALUE,
            -Double.MIN_VALUE, Double.NaN, Double.NEGATIVE_INFINITY};
        for (int round = 0; round < 2000; round++) {
            for (Class<?> a : classes) {
                for (Class<?> b : classes) add(a.isAssignableFrom(b) ? 1 : 0);
                for (Object value : values) add(a.isInstance(value) ? 1 : value instanceof Comparable ? 2 : !(value instanceof Object[]) ? 3 : 4);
            }
            add((weak.refersTo(classes) ? 1 : 0) + (weak.refersTo(null) ? 2 : 0) + (phantom.refersTo(classes) ? 4 : 0) + (phantom.refersTo(values) ? 8 : 0));
            for (double x : numbers) {
                add(Double.hashCode(Math.floor(x)));
                add(Double.hashCode(Math.ceil(x)));
                add(Double.hashCode(Math.rint(x)));
            }
        }
        report("types, references and rounding");
    }
}
