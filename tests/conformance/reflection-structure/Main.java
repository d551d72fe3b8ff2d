import java.io.*;
import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;

/** What reflection says of classes of every kind, and of their members and annotations. */
public class Main {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Mark { long value() default 1L << 40; double[] d() default {.5}; Class<?> c() default int[].class; }
    @Retention(RetentionPolicy.RUNTIME) @Target(ElementType.TYPE_USE)
    @interface Use { float value(); }

    sealed interface Tree<T extends @Use(1) Comparable<T>> extends Serializable permits Leaf, Color {}
    @Mark(2) record Leaf(@Mark(3) int größe, @Use(4) List<@Use(5) String> names) implements @Use(6) Tree<String> {
        Leaf {}
    }
    private enum Color implements Tree<Integer> { RED {}, GREEN }
    protected abstract class Inner {
        @Mark protected volatile transient @Use(7) Map<String, ?> field;
        Inner(@Mark(8) int x) throws IOException {}
        @Deprecated abstract <E extends Error> @Use(10) int[] run(int a, @Mark(11) E... rest) throws @Use(9) E, EOFException;
    }
    static final Object IN_INITIALISER = new Object() {};

    static List<String> sorted(Object[] items) {
        return items == null ? null : Arrays.stream(items).map(Object::toString).sorted().toList();
    }

    static List<Object> marks(Annotation[] annotations) {
        return Arrays.stream(annotations).<Object>map(a -> a instanceof Mark m ? m.value() + Arrays.toString(m.d()) + m.c()
                : a instanceof Use u ? u.value() : a.annotationType()).toList();
    }

    static void describe(Class<?> c) {
        System.out.println(c.toGenericString().replaceAll("(non-)?sealed ", "") + " " + Integer.toHexString(c.getModifiers()) + " '" + c.getSimpleName() + "' " + c.getCanonicalName());
        System.out.println("  super " + c.getSuperclass() + " " + Arrays.toString(c.getGenericInterfaces()) + " " + marks(c.getAnnotations()));
        System.out.println("  in " + c.getDeclaringClass() + ", " + c.getEnclosingClass() + ", " + c.getEnclosingMethod());
        System.out.println("  nest " + c.getNestHost() + " " + c.getNestMembers().length + " members " + sorted(c.getDeclaredClasses()));
        System.out.println("  permits " + sorted(c.getPermittedSubclasses()) + " record " + c.isRecord() + " signers " + c.getSigners());
    }

    public static void main(String[] args) throws Exception {
        class Local {}
        for (Class<?> c : List.of(Main.class, Tree.class, Leaf.class, Color.class, Inner.class, Inner[][].class, Local.class,
                IN_INITIALISER.getClass(), Mark.class, int.class, void.class, long[].class)) {
            describe(c);
        }
        for (RecordComponent rc : Leaf.class.getRecordComponents()) {
            System.out.println(rc.getName().length() + " " + rc.getGenericType() + " " + marks(rc.getAnnotations())
                    + marks(rc.getAnnotatedType().getAnnotations()) + " " + rc.getAccessor().invoke(new Leaf(7, List.of("a"))));
        }
        for (Parameter p : Leaf.class.getDeclaredConstructors()[0].getParameters()) {
            System.out.println(p.isNamePresent() + " " + p.getName().length());
        }
        Field field = Inner.class.getDeclaredField("field");
        System.out.println(field.toGenericString() + marks(field.getAnnotations()) + marks(field.getAnnotatedType().getAnnotations()));
        for (Executable e : List.of(Inner.class.getDeclaredConstructors()[0], Inner.class.getDeclaredMethods()[0])) {
            System.out.println(e.toGenericString() + marks(e.getAnnotations()) + marks(e.getParameterAnnotations()[1])
                    + marks(e.getAnnotatedExceptionTypes()[0].getAnnotations()));
        }
        System.out.println(marks(Leaf.class.getAnnotatedInterfaces()[0].getAnnotations()));
        System.out.println(Arrays.stream(Class.class.getDeclaredFields()).anyMatch(f -> f.getName().startsWith("vm")));
        try {
            Field component = Leaf.class.getDeclaredField("names");
            component.setAccessible(true);
            component.set(new Leaf(1, null), null);
        } catch (IllegalAccessException e) {
            System.out.println(e.getMessage());
        }
    }
}
