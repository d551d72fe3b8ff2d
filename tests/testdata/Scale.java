import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** Does one kind of job at a given size, to show how its cost grows. */
public class Scale extends ClassLoader {
    public static class Item0000000 implements Runnable {
        static int runs;

        @Override
        public void run() { runs++; }
    }

    record Node(Node next, long[] payload) {}

    static int descend(int depth) {
        int[] local = {depth};
        return depth == 0 ? new Throwable().getStackTrace().length : descend(depth - 1) + local.length;
    }

    void classes(int n) throws Exception {
        String template = new String(Scale.class.getResourceAsStream("Scale$Item0000000.class").readAllBytes(), StandardCharsets.ISO_8859_1);
        for (int i = 0; i < n; i++) {
            byte[] file = template.replace("Item0000000", "Item" + (1000000 + i)).getBytes(StandardCharsets.ISO_8859_1);
            ((Runnable) defineClass(null, file, 0, file.length).getConstructor().newInstance()).run();
        }
    }

    static void threads(int n) throws Exception {
        CountDownLatch started = new CountDownLatch(n);
        List<Thread> all = new ArrayList<>();
        for (int i = 0; i < n; i++) {
            all.add(new Thread(() -> {
                started.countDown();
                try {
                    started.await();
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            }));
            all.get(i).start();
        }
        for (Thread t : all) t.join();
    }

    /** Keeps n megabytes alive, and makes four times as much garbage on the way. */
    static Node heap(int n) {
        Node kept = null;
        for (long i = 0; i < 5L * n << 14; i++) {
            Node node = new Node(kept, new long[4]);
            if (i % 5 == 0) kept = node;
        }
        return kept;
    }

    public static void main(String[] args) throws Exception {
        int n = Integer.parseInt(args[1]);
        switch (args[0]) {
            case "classes" -> new Scale().classes(n);
            case "jars" -> n = java.util.Collections.list(getSystemResources("resource")).size();
            case "threads" -> threads(n);
            case "heap" -> heap(n);
            default -> descend(n);
        }
        System.out.println(n);
    }
}
