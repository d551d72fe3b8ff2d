/** Folds values into a hash. It leaves out what JVMs may differ in: the bits of a NaN, and identity hash codes. */
public final class Sink {
    public static long hash;
    static boolean wantsTrace;

    public static void add(long value) {
        hash = Long.rotateLeft(hash, 23) * 0x9E3779B97F4A7C15L + value + 1;
    }

    public static void add(int value) {
        add((long) value);
    }

    public static void add(float value) {
        add(Float.floatToIntBits(value));
    }

    public static void add(double value) {
        add(Double.doubleToLongBits(value));
    }

    /** This is small enough to inline, so that it depends on what the stitcher believes of the node. */
    public static void add(Node node) {
        add(node == null ? -1 : node.id + node.rank());
    }

    public static void add(Object value) {
        if (value instanceof Node node) {
            add(node);
        } else if (value instanceof Object[] array) {
            for (Object element : array) add(element);
        } else if (value instanceof int[] array) {
            for (int element : array) add(element);
        } else if (value instanceof long[] array) {
            for (long element : array) add(element);
        } else if (value instanceof float[] array) {
            for (float element : array) add(element);
        } else if (value instanceof double[] array) {
            for (double element : array) add(element);
        } else if (value instanceof byte[] array) {
            for (byte element : array) add(element);
        } else if (value instanceof char[] array) {
            for (char element : array) add(element);
        } else if (value instanceof short[] array) {
            for (short element : array) add(element);
        } else if (value instanceof boolean[] array) {
            for (boolean element : array) add(element ? 1 : 0);
        } else if (value instanceof String || value instanceof Integer) {
            add(value.hashCode());
        } else {
            add(value == null ? -1 : -2);
        }
    }

    /** Now and then this looks at the stack trace, whose line numbers follow the bytecode indexes of the frames. */
    public static void caught(Throwable e) {
        add(e.getClass().getName().hashCode());
        if (!wantsTrace) {
            return;
        }
        wantsTrace = false;
        for (StackTraceElement frame : e.getStackTrace()) {
            if (frame.getClassName().equals("R")) {
                add(frame.getMethodName().hashCode());
                add(frame.getLineNumber());
            }
        }
        if (e instanceof ArrayIndexOutOfBoundsException || e instanceof NegativeArraySizeException) {
            add(e.getMessage());
        }
    }

    public static float canonical(float value) {
        return value == value ? value : Float.NaN;
    }

    public static double canonical(double value) {
        return value == value ? value : Double.NaN;
    }
}
