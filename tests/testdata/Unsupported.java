import java.awt.image.BufferedImage;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.zip.*;

/** Does what HotSpot can and this VM cannot, or what crashes HotSpot, and prints the root cause of each failure. */
public class Unsupported {
    interface Action { void run() throws Throwable; }

    static native void unbound();

    static void attempt(String label, Action action) {
        try {
            action.run();
        } catch (Throwable e) {
            while (e.getCause() != null) e = e.getCause();
            System.out.println(label + ": " + e);
        }
    }

    public static void main(String[] args) throws Exception {
        Path file = Files.write(Path.of("libmine.so"), new byte[1 << 17]).toAbsolutePath();
        attempt("library", () -> System.load(file.toString()));
        attempt("method", () -> unbound());
        attempt("drawing", () -> new BufferedImage(1, 1, BufferedImage.TYPE_INT_RGB).createGraphics().drawLine(0, 0, 1, 1));
        attempt("foreign", () -> Class.forName("java.lang.foreign.Linker").getMethod("nativeLinker").invoke(null));

        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            MappedByteBuffer mapped = channel.map(FileChannel.MapMode.READ_WRITE, 0, 1 << 17);
            channel.truncate(0);
            attempt("checksum", () -> new Adler32().update(mapped.duplicate()));
            attempt("deflate", () -> {
                Deflater deflater = new Deflater();
                deflater.setInput(mapped.duplicate());
                deflater.deflate(new byte[100]);
            });
        }
    }
}
