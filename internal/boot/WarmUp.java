import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** What the source launcher compiles and runs before an image for it is saved. It has one of each common construct. */
public class WarmUp {
    enum Kind { SMALL, LARGE }

    record Entry(String name, int size) implements Comparable<Entry> {
        @Override
        public int compareTo(Entry other) {
            return Integer.compare(size, other.size);
        }
    }

    static <T> int count(List<? extends T> items, Function<T, Kind> kind) {
        int total = 0;
        for (T item : items) {
            total += switch (kind.apply(item)) {
                case SMALL -> 1;
                case LARGE -> 2;
            };
        }
        return total;
    }

    public static void main(String[] args) throws Exception {
        var entries = new ArrayList<Entry>();
        for (int i = 0; i < 3; i++) {
            entries.add(new Entry("entry " + i, i));
        }
        try (var out = new java.io.StringWriter()) {
            out.write(Map.of("total", count(entries, (Entry e) -> e.size() > 1 ? Kind.LARGE : Kind.SMALL)).toString());
            if (args.length > 0) {
                System.out.println(entries.stream().sorted().map(Entry::name).toList());
            }
        } catch (RuntimeException e) {
            throw new IllegalStateException(e);
        }
    }
}
