/** Recurses with a value of each type, throws, catches and throws again. */
public class Unwind {
    static synchronized long down(int n, double d, float f, String s, int[][] table) {
        if (n == 0) {
            throw new IllegalStateException("bottom");
        }
        try {
            return down(n - 1, d * 2, f / 0, s, table) + 1L;
        } catch (IllegalStateException e) {
            switch (n) {
                case 1: throw e;
                case 2: return table[n][0];
                default: return -1;
            }
        } catch (ArrayIndexOutOfBoundsException e) {
            return s.length();
        }
    }

    public static void main(String[] args) {
        System.out.println(down(4, 1.5, 1, "a\u001b[2J\n", new int[2][3]));
        System.exit(args.length);
    }
}
