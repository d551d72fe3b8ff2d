import java.io.File;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;

/** Prints what must be a run's own, however the VM has started; and with an argument, what must differ in each run. */
public class ThisRun {
    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            System.out.println(new Random().nextLong());
            System.out.println(ThreadLocalRandom.current().nextLong());
            System.out.println(Math.random());
            System.out.println(Set.of("abcdefghijklmnopqrstuvwxyz".split("")));
            return;
        }
        new TreeMap<>(System.getProperties()).forEach((key, value) -> System.out.println(key + "=" + value));
        System.out.println(System.getenv("GREETING") + " " + TimeZone.getDefault().getID());
        System.out.println(new File("x").getAbsolutePath() + " " + Path.of("x").toAbsolutePath());
        Path scratch = Files.createTempFile(null, null);
        System.out.println(scratch.getParent() + " " + Files.deleteIfExists(scratch));
        System.out.println(Locale.getDefault() + " " + Charset.defaultCharset() + String.format(" %,.1f%n", 1234.5));
        System.out.println(Runtime.getRuntime().maxMemory() + " " + Runtime.getRuntime().availableProcessors());
        System.out.println(Integer.valueOf(1000) == Integer.valueOf(1000));
        System.out.println(Object.class.getModule().isOpen("java.util", ThisRun.class.getModule()));
        System.out.println(String.class.desiredAssertionStatus() + " " + ModuleLayer.boot().modules().size());
        Thread fresh = new Thread(() -> {});
        System.out.println(Thread.currentThread() + " " + fresh.getName() + " " + Thread.currentThread().getContextClassLoader().getName());
    }
}
