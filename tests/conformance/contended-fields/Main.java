import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import org.objectweb.asm.*;
import sun.misc.Unsafe;

/** Fields that are marked as contended get cache lines of their own, one for each named group. */
@SuppressWarnings({"deprecation", "removal"})
public class Main extends Check {
    public static void main(String[] args) throws Exception {
        Field instance = Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        Unsafe unsafe = (Unsafe) instance.get(null);

        String[] groups = {null, "", "", "pair", "pair"};
        ClassWriter writer = new ClassWriter(0);
        writer.visit(Opcodes.V17, Opcodes.ACC_PUBLIC, "Padded", null, "java/lang/Object", null);
        for (int i = 0; i < groups.length; i++) {
            FieldVisitor field = writer.visitField(0, "f" + i, "I", null, null);
            if (groups[i] != null) field.visitAnnotation("Ljdk/internal/vm/annotation/Contended;", true).visit("value", groups[i]);
        }
        Class<?> padded = MethodHandles.lookup().defineClass(writer.toByteArray());
        long before = 0;
        for (int i = 0; i < groups.length; i++) {
            long offset = unsafe.objectFieldOffset(padded.getDeclaredField("f" + i));
            p("f" + i + " is far from the one before", Math.abs(offset - before) > 64);
            before = offset;
        }
        Class<?> cell = Class.forName("java.util.concurrent.atomic.Striped64$Cell");
        p("a cell of LongAdder", unsafe.objectFieldOffset(cell.getDeclaredField("value")) > 64);
    }
}
