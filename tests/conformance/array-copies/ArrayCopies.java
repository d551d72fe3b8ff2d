import java.util.Arrays;

/** System.arraycopy and clone: overlap, partial copies, and the wording of each fault. */
public class ArrayCopies {
    static void copy(Object src, int from, Object dst, int to, int length) {
        try {
            System.arraycopy(src, from, dst, to, length);
            System.out.println(Arrays.deepToString(new Object[] {dst}));
        } catch (NullPointerException e) {
            System.out.println("null");
        } catch (RuntimeException e) {
            System.out.println(e);
        }
    }

    static class Plain {
        Object twin() throws CloneNotSupportedException {
            return clone();
        }
    }

    interface Marked extends Cloneable {}

    static class Base extends Plain implements Marked {
        long number = 7;
    }

    static class Derived extends Base {
        String text = "kept";
    }

    public static void main(String[] args) throws Exception {
        int[] ints = {1, 2, 3, 4, 5};
        copy(ints, 0, ints, 1, 4);
        copy(ints, 2, ints, 0, 3);
        copy(ints, 5, ints, 5, 0);
        copy(null, 0, ints, 0, 0);
        Object[] kinds = {"text", new int[2], new long[2], new boolean[2], new String[2], new int[2][]};
        for (Object src : kinds) {
            for (Object dst : kinds) {
                copy(src, 0, dst, 0, 1);
            }
        }
        int[][] bounds = {{-1, 0, 1}, {0, -1, 1}, {0, 0, -1}, {2, 0, 2}, {0, 4, 2}, {4, 0, 0}, {Integer.MAX_VALUE, 0, Integer.MAX_VALUE}};
        for (int[] b : bounds) {
            copy(new char[3], b[0], new char[5], b[1], b[2]);
            copy(new String[3], b[0], new Object[5], b[1], b[2]);
        }
        String[] partial = new String[4];
        copy(new Object[] {"a", null, 3, "d"}, 0, partial, 0, 4);
        System.out.println(Arrays.toString(partial));
        copy(new Integer[] {1}, 0, partial, 0, 1);
        copy(new int[][] {{1}}, 0, new long[1][], 0, 1);

        Derived twin = (Derived) new Derived().twin();
        System.out.println(twin.number + " " + twin.text + " " + Arrays.toString(partial.clone()));
        try {
            new Plain().twin();
        } catch (CloneNotSupportedException e) {
            System.out.println(e);
        }
    }
}
