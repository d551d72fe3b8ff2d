import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;

/** Runs javac on a source in three threads at once. Each writes to a folder of its own, inside the given one. */
public class Compilers {
    public static void main(String[] args) throws Exception {
        List<Thread> threads = new ArrayList<>();
        for (String name : List.of("a", "b", "c")) {
            String folder = Files.createDirectory(Path.of(args[0], name)).toString();
            threads.add(new Thread(() -> ToolProvider.getSystemJavaCompiler().run(null, null, null, "-d", folder, args[1])));
        }
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
            thread.join();
        }
    }
}
