import com.sun.net.httpserver.HttpServer;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Serves itself over HTTP on loopback for some seconds, from a page whose class is loaded anew every few requests.
 * After each tenth of the time it prints the requests, wrong replies, unloaded classes and resident megabytes so far.
 */
public class Soak extends ClassLoader {
    static final int CLIENTS = 4, PAUSE_MILLIS = 20, REQUESTS_PER_LOADER = 10;
    static final AtomicLong requests = new AtomicLong(), wrong = new AtomicLong();
    static volatile IntFunction<String> page;

    public static class Page implements IntFunction<String> {
        @Override
        public String apply(int n) {
            return IntStream.range(0, n).mapToObj(i -> i + ":" + i * i).collect(Collectors.joining(","));
        }
    }

    @SuppressWarnings("unchecked")
    static IntFunction<String> freshPage() throws Exception {
        try (InputStream in = Soak.class.getResourceAsStream("Soak$Page.class")) {
            byte[] file = in.readAllBytes();
            return (IntFunction<String>) new Soak().defineClass(null, file, 0, file.length).getConstructor().newInstance();
        }
    }

    static Void client(String address, long end) throws Exception {
        while (System.nanoTime() < end) {
            long number = requests.incrementAndGet();
            if (number % REQUESTS_PER_LOADER == 0) page = freshPage();
            int n = 1 + (int) (number % 400);
            try (InputStream in = URI.create(address + n).toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
                if (!new String(in.readAllBytes()).equals(new Page().apply(n))) wrong.incrementAndGet();
            }
            Thread.sleep(PAUSE_MILLIS);
        }
        return null;
    }

    public static void main(String[] args) throws Exception {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        page = freshPage();
        var pool = Executors.newCachedThreadPool();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
        server.setExecutor(pool);
        server.createContext("/", exchange -> {
            byte[] body = page.apply(Integer.parseInt(exchange.getRequestURI().getQuery())).getBytes();
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
        for (int tenth = 1; tenth <= 10; tenth++) {
            long end = System.nanoTime() + Long.parseLong(args[0]) * 100_000_000;
            List<Future<Void>> clients = new ArrayList<>();
            for (int i = 0; i < CLIENTS; i++) clients.add(pool.submit(() -> client("http://127.0.0.1:" + server.getAddress().getPort() + "/?", end)));
            for (Future<Void> client : clients) client.get();
            if (tenth == 10) System.gc();
            long pages = Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ")[1]);
            System.out.println(requests + " " + wrong + " " + ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount() + " " + pages / 256);
        }
        server.stop(0);
        pool.shutdown();
    }
}
