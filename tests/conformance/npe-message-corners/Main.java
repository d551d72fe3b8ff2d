import java.util.function.Supplier;

/** The corners of helpful NullPointerException messages. */
public class Main {
    interface Action { Object run() throws Throwable; }

    static class Node {
        Node next;
        Node[] children;
        int number;
        byte[] small = new byte[1];
        Node with(StringBuilder b, String[][] s, Object o, java.util.Objects x) { return null; }
    }

    static Node none, some = new Node();
    static int zero, indexes[] = {0};

    static int index() { return 0; }
    static int storedBefore(Node n) { n = none; return n.number; }
    static int storedAfter(Node n) { int v = n.number; n = some; return v; }
    static int storedOnOnePath(Node n) { if (zero > 0) n = some; return n.number; }
    static int storedOnTheFirstPath(Node n) { if (zero > 0) n = some; else zero = 0; return n.number; }
    static int storedInALoop(Node n) { int sum = 0; while (zero == 0) { sum += n.number; n = n.next; } return sum; }
    static int incremented(Node[] a, int i) { i++; return a[i].number; }
    static int inAHandler(Node n) { n = none; try { return 1 / zero; } catch (ArithmeticException e) { return n.number; } }
    static int storedAfterTheLoad(Node n) { return n.children[(n = some).number].number; }
    int afterWideParameters(long a, double b, Node n) { return n.number; }

    static void show(String label, Action action) throws Throwable {
        try {
            action.run();
        } catch (NullPointerException e) {
            System.out.println(label + ": " + e.getMessage());
        }
    }

    public static void main(String[] args) throws Throwable {
        Node ring = new Node();
        ring.next = ring;
        Node[][][][][][] deep = new Node[1][1][1][1][1][1];
        Node[] one = new Node[1];
        Supplier<Node> supplier = () -> null;
        show("stored before", () -> storedBefore(null));
        show("stored after", () -> storedAfter(null));
        show("stored on one path", () -> storedOnOnePath(null));
        show("stored on the first path", () -> storedOnTheFirstPath(null));
        show("stored in a loop", () -> storedInALoop(some));
        show("incremented", () -> incremented(one, -1));
        show("in a handler", () -> inAHandler(null));
        show("stored after the load", () -> storedAfterTheLoad(some));
        show("after wide parameters", () -> new Main().afterWideParameters(0, 0, null));
        show("long chain", () -> ring.next.next.next.next.next.next.children.length);
        show("deep array", () -> deep[0][0][0][0][0][0].number);
        show("call as index", () -> one[index()].number);
        show("nested index", () -> one[indexes[indexes[zero]]].number);
        show("byte as index", () -> one[some.small[0]].number);
        show("new object", () -> new Node().next.number);
        show("new array", () -> (new Node[1])[0].number);
        show("either object", () -> (zero > 0 ? ring : some).children.length);
        show("short names", () -> none.with(null, null, null, null));
        show("long names", () -> ((StringBuilder) (Object) none).length());
        show("field of a result", () -> ((Supplier<Node>) () -> some).get().next.number);
        show("interface result", () -> supplier.get().number);
        show("assignment", () -> (some.next = none).number);
        show("array assignment", () -> (one[0] = none).number);
        show("compound assignment", () -> none.number += 2);
        show("switch value", () -> (switch (zero) { case 0 -> none; default -> throw new Error(); }).number);
    }
}
