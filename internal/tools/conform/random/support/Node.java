/** The root of a small hierarchy, for casts and for calls that select a method. A program's class extends it too. */
public class Node implements Shape {
    public int id;
    public Node next = this;

    public Node(int id) {
        this.id = id;
    }

    public int rank() {
        return 1000;
    }

    /** No class overrides this. */
    public long inherited(long x) {
        return x * id + 1;
    }

    public Node choose(Node other, int x) {
        return x < 0 ? other : next;
    }

    public synchronized int locked(int x) {
        return id += x;
    }

    @Override
    public double scale(double x, int by) {
        return x * by;
    }

    public static class Leaf extends Node {
        public Leaf(int id) {
            super(id);
        }

        @Override
        public int rank() {
            return 2000;
        }

        @Override
        public double scale(double x, int by) {
            return x + id / (by | 4);
        }
    }

    public static class Twig extends Leaf implements Cloneable {
        public Twig(int id) {
            super(id + 1);
        }

        @Override
        public int rank() {
            return super.rank() + 1000;
        }

        @Override
        public Node choose(Node other, int x) {
            return new Leaf(other.id + x);
        }
    }

    public static final class Bud extends Node {
        public Bud(int id) {
            super(-id);
        }

        @Override
        public double scale(double x, int by) {
            return 1 / by - x;
        }

        @Override
        public int twice(int x) {
            return x * 3;
        }
    }
}
