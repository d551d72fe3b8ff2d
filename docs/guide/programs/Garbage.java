import java.lang.ref.WeakReference;

public class Garbage {
    public static void main(String[] args) {
        Object kept = new int[1];
        Object dropped = new int[2];
        var watch = new WeakReference<>(dropped);
        System.gc();
        System.out.println(watch.get() == null ? "collected" : "still here");
        System.out.println(kept.getClass().getSimpleName());
    }
}
