import java.io.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.zip.*;

/** Deflater gives zlib's bytes, and Inflater its counts and errors, through arrays and direct buffers. */
public class Main extends Check {
    static final byte[] TEXT = text();

    static byte[] text() {
        Random random = new Random(1);
        StringBuilder words = new StringBuilder();
        while (words.length() < 100_000) words.append(Integer.toString(random.nextInt(900) * 7919, 36)).append(' ');
        return words.toString().getBytes();
    }

    static String digest(byte[] data) {
        CRC32 crc = new CRC32();
        crc.update(data);
        return data.length + " bytes, CRC " + Long.toHexString(crc.getValue());
    }

    static ByteBuffer buffer(boolean direct, int size) {
        return direct ? ByteBuffer.allocateDirect(size) : ByteBuffer.allocate(size);
    }

    static byte[] deflate(Deflater deflater, byte[] data) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var out = new DeflaterOutputStream(bytes, deflater)) { out.write(data); }
        return bytes.toByteArray();
    }

    public static void main(String[] args) throws Exception {
        for (int level = -1; level <= 9; level++) p("level " + level, digest(deflate(new Deflater(level), TEXT)));
        m("level 10", () -> new Deflater(10));
        changeParameters();
        for (boolean directIn : new boolean[] {false, true}) {
            for (boolean directOut : new boolean[] {false, true}) buffers(directIn, directOut);
        }
        faults();
        for (Checksum sum : List.of(new CRC32(), new Adler32())) {
            sum.update(-2);
            sum.update(TEXT, 3, 70_000);
            sum.update(buffer(true, 50).put(TEXT, 0, 50).position(7));
            p(sum.getClass().getSimpleName(), Long.toHexString(sum.getValue()));
        }
    }

    static void changeParameters() throws IOException {
        Deflater deflater = new Deflater(1, true);
        var bytes = new ByteArrayOutputStream();
        try (var out = new DeflaterOutputStream(bytes, deflater, 64, true)) {
            for (int i = 0; i < 10; i++) {
                out.write(TEXT, i * 10_000, 10_000);
                if (i % 4 == 0) out.flush();
                deflater.setLevel(i * 7 % 10);
                deflater.setStrategy(i % 3);
            }
        }
        p("changing parameters", digest(bytes.toByteArray()));
        deflater.reset();
        p("after a reset", digest(deflate(deflater, TEXT)));
        deflater.end();
    }

    static void buffers(boolean directIn, boolean directOut) throws DataFormatException {
        String label = "direct in " + directIn + ", out " + directOut;
        ByteBuffer dictionary = buffer(directIn, 500).put(TEXT, 100, 500).flip();
        Deflater deflater = new Deflater();
        deflater.setDictionary(dictionary);
        deflater.setInput(buffer(directIn, TEXT.length).put(TEXT).flip());
        deflater.finish();
        ByteBuffer packed = buffer(directOut, TEXT.length), unpacked = buffer(directOut, TEXT.length);
        p(label + ": deflated", deflater.deflate(packed) + " " + deflater.finished() + " " + deflater.getAdler());

        Inflater inflater = new Inflater();
        inflater.setInput(buffer(directIn, packed.position() + 5).put(packed.flip()).clear());
        p(label + ": asks", inflater.inflate(unpacked) + " " + inflater.needsDictionary() + " " + inflater.getAdler());
        m(label + ": wrong dictionary", () -> inflater.setDictionary(TEXT));
        inflater.setDictionary(dictionary.rewind());
        inflater.inflate(unpacked);
        p(label + ": inflated", unpacked.flip().equals(ByteBuffer.wrap(TEXT)) + " " + inflater.finished() + " " + inflater.getRemaining());
    }

    static void faults() throws IOException {
        byte[] good = deflate(new Deflater(), TEXT), out = new byte[TEXT.length];
        Inflater inflater = new Inflater();
        inflater.setInput(good, 0, good.length * 9 / 10);
        m("nine tenths", () -> inflater.inflate(out) + " " + inflater.needsInput());
        for (int at : new int[] {0, 2, 4, 20, 90, good.length - 1}) {
            byte[] bad = good.clone();
            bad[at] ^= 0x42;
            inflater.reset();
            inflater.setInput(bad);
            m("damage at " + at, () -> inflater.inflate(out));
            p("  written", inflater.getBytesWritten());
        }
    }
}
