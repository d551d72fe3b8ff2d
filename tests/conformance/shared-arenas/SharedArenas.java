import java.lang.foreign.*;
import java.util.concurrent.CountDownLatch;

/** Closing a shared arena under a reader ends the reader with an exception, and never lets it touch freed memory. */
public class SharedArenas {
    public static void main(String[] args) throws Exception {
        int[] stopped = {0};
        for (int round = 0; round < 20; round++) {
            Arena arena = Arena.ofShared();
            MemorySegment segment = arena.allocate(1 << 20);
            CountDownLatch reading = new CountDownLatch(1);
            Thread reader = Thread.ofPlatform().start(() -> {
                try {
                    while (segment.get(ValueLayout.JAVA_LONG, 1 << 19) == 0) {
                        reading.countDown();
                    }
                } catch (IllegalStateException e) {
                    stopped[0]++;
                }
            });
            reading.await();
            arena.close();
            reader.join();
        }
        System.out.println(stopped[0]);
    }
}
