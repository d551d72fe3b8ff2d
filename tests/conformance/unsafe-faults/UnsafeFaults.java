import java.lang.reflect.Field;
import java.nio.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import sun.misc.Unsafe;

/** Memory outside the heap: allocation that fails, bulk operations, and a mapped file that is truncated under its reader. */
@SuppressWarnings("removal")
public class UnsafeFaults {
    public static void main(String[] args) throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);

        long address = unsafe.allocateMemory(21);
        unsafe.setMemory(address, 21, (byte) 0x5a);
        address = unsafe.reallocateMemory(address, 1 << 22);
        System.out.println(Long.toHexString(unsafe.getLong(address + 13)));
        unsafe.freeMemory(address);
        try {
            unsafe.allocateMemory(1L << 60);
        } catch (OutOfMemoryError e) {
            System.out.println(e);
        }
        for (Class<?> c : new Class<?>[] {Runnable.class, Number.class, int[].class, int.class, Class.class}) {
            try {
                unsafe.allocateInstance(c);
            } catch (ReflectiveOperationException e) {
                System.out.println(e);
            }
        }

        ByteBuffer swapped = ByteBuffer.allocateDirect(64).order(ByteOrder.BIG_ENDIAN);
        swapped.asIntBuffer().put(new int[] {0x01020304, 2, 3, 4, 5, 6, 7, 0x0a0b0c0d});
        System.out.println(swapped.get(0) + " " + swapped.get(31));

        Path path = Files.write(Path.of(args[0], "mapped"), new byte[1 << 17]);
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            MappedByteBuffer mapped = channel.map(FileChannel.MapMode.READ_WRITE, 0, 1 << 17);
            channel.truncate(0);
            try {
                mapped.get(1 << 16);
                Thread.sleep(1); // HotSpot delivers the error at some later point
            } catch (InternalError e) {
                System.out.println("fault");
            }
        }
    }
}
