import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;

/** Very many threads that are all alive at once, with a collection in the middle. */
public class Main {
    interface Wait { void run(int number) throws Exception; }

    interface Release { void run() throws Exception; }

    static void crowd(String name, Thread.Builder builder, int n, Wait wait, Release release) throws Exception {
        CountDownLatch started = new CountDownLatch(n);
        AtomicLong sum = new AtomicLong();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < n; i++) {
            int number = i;
            threads.add(builder.start(() -> {
                int[] mine = {number};
                started.countDown();
                try {
                    wait.run(number);
                    sum.addAndGet(mine[0]);
                } catch (Exception e) {
                    System.out.println(e);
                }
            }));
        }
        started.await();
        System.gc();
        release.run();
        for (Thread t : threads) t.join();
        System.out.println(n + " " + name + ": " + sum);
    }

    public static void main(String[] args) throws Exception {
        CountDownLatch first = new CountDownLatch(1), second = new CountDownLatch(1);
        crowd("platform threads", Thread.ofPlatform(), 10_000, i -> first.await(), first::countDown);
        crowd("virtual threads", Thread.ofVirtual(), 100_000, i -> second.await(), second::countDown);

        List<Socket> near = new ArrayList<>(), far = new ArrayList<>();
        try (ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            for (int i = 0; i < 1000; i++) {
                near.add(new Socket(server.getInetAddress(), server.getLocalPort()));
                far.add(server.accept());
            }
        }
        crowd("threads on sockets", Thread.ofPlatform(), near.size(), i -> {
            if (near.get(i).getInputStream().read() != 7) throw new IllegalStateException();
        }, () -> {
            for (Socket s : far) s.getOutputStream().write(7);
        });
    }
}
