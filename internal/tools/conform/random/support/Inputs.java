/** Gives every program the same sequence of values, rich in the ones at the edges of each type. */
public final class Inputs {
    /** Before this round no reference is null and all nodes have one class, so that the stitcher guesses wrong. */
    private static final int CALM = 14;

    private static final long[] INTEGERS = {
        -1, -2, 4, 7, 8, 31, 32, 33, 63, 64, 127, 128, -128, 255, 256, 32767, 32768, -32768, 65535, 65536,
        Integer.MAX_VALUE, Integer.MIN_VALUE, Integer.MIN_VALUE + 1, 0xffffffffL, 1L << 31, 1L << 32, (1L << 53) + 1,
        Long.MAX_VALUE, Long.MIN_VALUE, Long.MIN_VALUE + 1, (1 << 24) + 1, -1,
    };
    private static final double[] REALS = {
        -0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.MIN_VALUE, Double.MAX_VALUE,
        Float.MIN_VALUE, Float.MAX_VALUE, 0x1p31, -0x1p31 - 1, 0x1p63, -0x1p63, 0x1p31 - 0.5, 0.1, -2.5, 0.5,
    };

    public static int round, depth;
    private static long state;

    static void reset() {
        state = 1;
        round = 0;
        depth = 0;
    }

    private static int bits(int n) {
        state = state * 6364136223846793005L + 1442695040888963407L;
        return (int) (state >>> 64 - n);
    }

    private static boolean rarely() {
        return round >= CALM && bits(5) == 0;
    }

    public static long nextLong() {
        int choice = bits(8);
        return choice < 128 ? choice & 3 : choice < 208 ? INTEGERS[choice & 31] : state ^ state >> 29;
    }

    public static int nextInt() {
        return (int) nextLong();
    }

    public static double nextDouble() {
        int choice = bits(6);
        return choice < 16 ? REALS[choice] : choice < 32 ? choice & 3 : (state >> 40) / 4096.0;
    }

    public static float nextFloat() {
        return (float) nextDouble();
    }

    public static Node nextNode() {
        int id = bits(8);
        if (round < CALM || id >= 96) {
            return rarely() ? null : new Node.Leaf(id);
        }
        return id < 32 ? new Node(id) : id < 64 ? new Node.Twig(id) : new Node.Bud(id);
    }

    public static Object nextObject() {
        return round < CALM || bits(1) == 0 ? nextNode() : bits(1) == 0 ? "text" : bits(1) == 0 ? nextInts() : nextNodes();
    }

    public static Throwable nextThrowable() {
        return rarely() ? null : bits(1) == 0 ? new ArithmeticException() : new Error();
    }

    public static boolean[] nextBooleans() {
        return rarely() ? null : new boolean[] {bits(1) == 0, true, false, bits(1) == 0};
    }

    public static byte[] nextBytes() {
        return rarely() ? null : new byte[] {(byte) nextInt(), -128, 1, (byte) bits(8)};
    }

    public static char[] nextChars() {
        return rarely() ? null : new char[] {(char) nextInt(), 0x8000, 1, (char) bits(16)};
    }

    public static short[] nextShorts() {
        return rarely() ? null : new short[] {(short) nextInt(), -32768, 1, (short) bits(16)};
    }

    public static int[] nextInts() {
        return rarely() ? null : new int[] {nextInt(), -1, 2, bits(32)};
    }

    public static long[] nextLongs() {
        return rarely() ? null : new long[] {nextLong(), -1, 2, state};
    }

    public static float[] nextFloats() {
        return rarely() ? null : new float[] {nextFloat(), -1, 0.25f, bits(32)};
    }

    public static double[] nextDoubles() {
        return rarely() ? null : new double[] {nextDouble(), -1, 0.25, state};
    }

    public static Node[] nextNodes() {
        Node node = nextNode(), other = new Node.Leaf(bits(8));
        return rarely() ? new Node.Twig[4] : new Node[] {node, other, other, node};
    }

    public static int[][] nextGrid() {
        int[] row = nextInts(), other = {1, 2, 3, 4, 5};
        return rarely() ? null : new int[][] {row, other, other, row};
    }
}
