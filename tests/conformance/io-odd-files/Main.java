import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Uses files as what they are not: a device as something to skip through, and a file as a working directory. */
public class Main {
    public static void main(String[] args) throws Exception {
        Path folder = Path.of(args[0]);
        File file = Files.write(folder.resolve("file"), new byte[4]).toFile();
        try (var in = new FileInputStream(file)) {
            System.out.println("a file skips " + in.skip(3) + ", " + in.skip(-2) + " and " + in.skip(10));
        }
        try (var in = new FileInputStream("/dev/null")) {
            System.out.println("/dev/null skips " + in.skip(10));
        }

        File loop = Files.createSymbolicLink(folder.resolve("loop"), Path.of("loop")).toFile();
        for (File directory : new File[] {folder.toFile(), file, loop, folder.resolve("missing").toFile()}) {
            try {
                System.out.println("status " + new ProcessBuilder("true").directory(directory).start().waitFor());
            } catch (IOException e) {
                // The words around the number differ between JDKs.
                System.out.println(directory.getName() + ": errno " + e.getCause().getMessage().replaceAll("\\D", ""));
            }
        }
    }
}
