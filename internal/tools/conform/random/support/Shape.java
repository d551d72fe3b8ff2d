/** What every node implements. */
public interface Shape {
    double scale(double x, int by);

    default int twice(int x) {
        return x + x;
    }
}
