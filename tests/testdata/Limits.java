import static org.objectweb.asm.Opcodes.*;

import java.util.*;
import java.util.function.*;
import org.objectweb.asm.*;

/** Classes that are far larger or deeper than real ones. Each must work or fail with a Java error, in little time and memory. */
public class Limits {
    /** Makes each class on demand from the number in its name. */
    static class Maker extends ClassLoader {
        final IntFunction<ClassWriter> make;

        Maker(IntFunction<ClassWriter> make) { this.make = make; }

        @Override protected Class<?> findClass(String name) {
            byte[] bytes = make.apply(Integer.parseInt(name.substring(1))).toByteArray();
            return defineClass(name, bytes, 0, bytes.length);
        }

        Class<?> initialized(int n) throws ClassNotFoundException { return Class.forName("C" + n, true, this); }

        /** Loads from the first upwards, so that no load waits for another. */
        Class<?> upTo(int n) throws ClassNotFoundException {
            for (int i = 0; i < n; i++) loadClass("C" + i);
            return initialized(n);
        }
    }

    static final String OBJECT = "java/lang/Object";

    static ClassWriter type(int flags, int n, String parent, String... interfaces) {
        ClassWriter c = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        c.visit(V17, ACC_PUBLIC | flags, "C" + n, null, parent, interfaces);
        return c;
    }

    static ClassWriter method(ClassWriter c, int flags, String name, Consumer<MethodVisitor> body) {
        MethodVisitor m = c.visitMethod(ACC_PUBLIC | flags, name, "()V", null, null);
        body.accept(m);
        m.visitInsn(RETURN);
        m.visitMaxs(0, 0);
        return c;
    }

    static ClassWriter initializer(ClassWriter c, Consumer<MethodVisitor> body) { return method(c, ACC_STATIC, "<clinit>", body); }

    static Maker subclasses() { return new Maker(n -> method(type(0, n, n == 0 ? OBJECT : "C" + (n - 1)), 0, "m" + n, m -> {})); }

    /** Each interface extends the two before it, so there are exponentially many paths to the first. The last is a class. */
    static Maker diamonds(int last) {
        return new Maker(n -> {
            String[] parents = n < 2 ? new String[0] : new String[] {"C" + (n - 1), "C" + (n - 2)};
            if (n < last) return method(type(ACC_INTERFACE | ACC_ABSTRACT, n, OBJECT, parents), 0, "m" + n, m -> {});
            return initializer(type(0, n, OBJECT, parents), m -> m.visitFieldInsn(GETSTATIC, "C" + n, "missing", "I"));
        });
    }

    static Maker initializers() {
        return new Maker(n -> initializer(type(0, n, OBJECT), m -> { if (n > 0) m.visitTypeInsn(NEW, "C" + (n - 1)); }));
    }

    static Maker annotations(int depth) {
        return new Maker(n -> {
            ClassWriter c = type(0, n, OBJECT);
            Deque<AnnotationVisitor> open = new ArrayDeque<>(List.of(c.visitField(0, "f", "I", null, null).visitAnnotation("LA;", true)));
            for (int i = 0; i < depth; i++) open.push(open.peek().visitAnnotation("value", "LA;"));
            open.forEach(AnnotationVisitor::visitEnd);
            return c;
        });
    }

    static Maker constants(int depth) {
        Handle cast = new Handle(H_INVOKESTATIC, "java/lang/invoke/ConstantBootstraps", "explicitCast",
                "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Class;Ljava/lang/Object;)Ljava/lang/Object;", false);
        return new Maker(n -> initializer(type(0, n, OBJECT), m -> {
            Object constant = "innermost";
            for (int i = 0; i < depth; i++) constant = new ConstantDynamic("c", "Ljava/lang/Object;", cast, constant);
            m.visitLdcInsn(constant);
        }));
    }

    static Maker members(int count) {
        return new Maker(n -> {
            ClassWriter c = type(0, n, n == 0 ? OBJECT : "C" + (n - 1));
            for (int i = 0; i < count; i++) {
                c.visitField(ACC_PUBLIC, "m" + i, "J", null, null);
                method(c, 0, "m" + i, m -> {});
            }
            return c;
        });
    }

    static Maker handlers(int count) {
        return new Maker(n -> initializer(type(0, n, OBJECT), m -> {
            Label start = new Label(), end = new Label();
            for (int i = 0; i < count; i++) m.visitTryCatchBlock(start, end, end, null);
            m.visitLabel(start);
            for (int i = 0; i < count; i++) m.visitInsn(NOP);
            m.visitInsn(ACONST_NULL);
            m.visitInsn(ATHROW);
            m.visitLabel(end);
            m.visitFrame(F_SAME1, 0, null, 1, new Object[] {"java/lang/Throwable"});
            m.visitMethodInsn(INVOKESTATIC, "java/lang/System", "gc", "()V", false);
        }));
    }

    static Object run(String job, int n) throws ClassNotFoundException {
        return switch (job) {
            case "subclasses" -> subclasses().upTo(n);
            case "subclasses-first" -> subclasses().initialized(n);
            case "diamonds" -> diamonds(n).upTo(n);
            case "initializers" -> initializers().upTo(n);
            case "annotations" -> annotations(n).initialized(0);
            case "constants" -> constants(n).initialized(0);
            case "members" -> members(n).upTo(3).getDeclaredMethods().length;
            case "handlers" -> handlers(n).initialized(0);
            default -> throw new IllegalArgumentException(job);
        };
    }

    public static void main(String[] args) throws ClassNotFoundException {
        try {
            System.out.print(run(args[0], Integer.parseInt(args[1])));
        } catch (Error e) {
            System.out.print(e);
        }
    }
}
