import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Runs random programs, each in a class loader of its own, and prints a hash of all that each one computes.
 * Given class files, it runs that one program and prints the hash after every round. Otherwise it reads programs
 * from standard input: the number of classes, and then the length and the bytes of each. The last is a Runnable.
 */
public final class Driver extends ClassLoader {
    /** Enough for a method to be stitched, to miss, and to be stitched twice more. */
    private static final int ROUNDS = 64;

    public static void main(String[] files) throws IOException {
        if (files.length > 0) {
            byte[][] classes = new byte[files.length][];
            for (int i = 0; i < files.length; i++) {
                classes[i] = Files.readAllBytes(Path.of(files[i]));
            }
            System.out.println(run(classes, true));
            return;
        }
        DataInputStream in = new DataInputStream(new BufferedInputStream(System.in));
        for (int count, programs = 1; (count = in.read()) > 0; programs++) {
            byte[][] classes = new byte[count][];
            for (int i = 0; i < count; i++) {
                in.readFully(classes[i] = new byte[in.readInt()]);
            }
            System.out.println(run(classes, false));
            if (programs % 256 == 0) {
                System.gc(); // unloads them, so that later ones reuse their metadata and code
            }
        }
    }

    private static String run(byte[][] classes, boolean verbose) {
        Inputs.reset();
        Sink.hash = 0;
        Runnable program;
        try {
            Driver loader = new Driver();
            Class<?> last = null;
            for (byte[] bytes : classes) {
                last = loader.defineClass(null, bytes, 0, bytes.length);
            }
            program = (Runnable) last.getField("self").get(null);
        } catch (LinkageError | ReflectiveOperationException e) {
            return "rejected: ".concat(e.toString().replace('\n', ' '));
        }
        for (int round = 0; round < ROUNDS; round++) {
            Inputs.round = round;
            Sink.wantsTrace = round % 4 == 1;
            Throwable thrown = null;
            try {
                program.run();
            } catch (Throwable e) {
                Sink.caught(thrown = e);
            }
            if (verbose) {
                System.out.printf("round %d: %x %s%n", round, Sink.hash, thrown == null ? "" : thrown.getClass().getName());
            }
        }
        return Long.toHexString(Sink.hash);
    }
}
