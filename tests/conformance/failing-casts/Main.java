import java.util.ArrayList;

/** Hot code in which a cast is sure to fail, and is followed by uses that only the target class allows. */
public class Main {
    static final int[] ARRAY = {1};
    static final Object PLAIN = new Object();

    record Box(String text) {}

    static int size(Object o) {
        return ((ArrayList<?>) o).size();
    }

    static int length(Object o) {
        return ((Box) o).text.length();
    }

    public static void main(String[] args) {
        Object list = new ArrayList<>(), box = new Box("four");
        int sum = 0, failures = 0;
        for (int i = 0; i < 30_000; i++) {
            try {
                sum += size(list) + length(box);
                sum += i % 3 == 0 ? size(ARRAY) : i % 3 == 1 ? size(new Object()) : length(PLAIN);
            } catch (ClassCastException e) {
                failures++;
            }
        }
        System.out.println(sum + " " + failures);
    }
}
