import java.nio.*;
import java.util.*;

/** The library stores a value at an unaligned address in pieces, which must come to the same bytes as one store. */
public class Main extends Check {
    static String stores(ByteBuffer b, int at) {
        b.putLong(at, 0x0102030405060708L).putInt(at + 8, 0x090a0b0c).putShort(at + 12, (short) 0x0d0e).putDouble(at + 16, -1.1);
        byte[] bytes = new byte[24];
        b.get(at, bytes, 0, 14).get(at + 16, bytes, 16, 8);
        return HexFormat.of().formatHex(bytes) + " " + Long.toHexString(b.getLong(at)) + " " + b.getInt(at + 8) + " " + b.getDouble(at + 16);
    }

    public static void main(String[] args) {
        for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
            Set<String> outcomes = new TreeSet<>();
            for (ByteBuffer b : List.of(ByteBuffer.allocate(32), ByteBuffer.allocateDirect(32))) {
                for (int i = 0; i < 4000; i++) outcomes.add(stores(b.order(order), i % 8));
            }
            p(order.toString(), outcomes);
        }
    }
}
