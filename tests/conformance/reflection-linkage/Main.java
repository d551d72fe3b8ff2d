import static java.lang.invoke.MethodType.methodType;

import java.io.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;

/** Reflection where it meets loading and linking: missing classes, split nests, hidden classes, callers and the constant pool. */
public class Main {
    interface Action { Object run() throws Throwable; }

    static void show(String label, Action action) {
        String text;
        try {
            text = Arrays.deepToString(new Object[] {action.run()});
        } catch (Throwable t) {
            text = t + (t.getCause() == null ? "" : " <- " + t.getCause());
        }
        System.out.println(label + ": " + text.replaceAll("0x\\p{XDigit}+|@\\p{XDigit}+", "#"));
    }

    static class Gone extends Exception {}
    public static class Uses { Gone field; public int fine; Uses(Gone g) {} void m() throws Gone {} public void ok() {} }
    record Holder(Gone g) {}
    sealed interface Sealed permits Kept, Dropped {}
    final static class Kept implements Sealed {}
    final static class Dropped implements Sealed {}
    static class Lazy implements Serializable { static { System.out.println("Lazy is initialised"); } }
    static class Template implements Runnable { final int n = Integer.parseInt("1"); public void run() {} }
    public static class Constants { long j = 1L << 40; String s = "text"; int length() { return s.length(); } }

    static byte[] bytes(String name) throws IOException {
        try (InputStream in = Main.class.getResourceAsStream(name + ".class")) { return in.readAllBytes(); }
    }

    /** Defines the named classes afresh, hides Gone and Dropped, and delegates the rest. */
    static ClassLoader loader(String... own) {
        return new ClassLoader("partial", Main.class.getClassLoader()) {
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (name.endsWith("Gone") || name.endsWith("Dropped")) throw new ClassNotFoundException(name);
                if (!List.of(own).contains(name)) return super.loadClass(name, resolve);
                try {
                    byte[] b = bytes(name);
                    return findLoadedClass(name) != null ? findLoadedClass(name) : defineClass(name, b, 0, b.length);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        };
    }

    static Object caller() { return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass(); }
    static long wide(long a, double b, Object c, float d) { return a + (long) b + (long) d; }

    public static void main(String[] args) throws Throwable {
        ClassLoader partial = loader("Main$Uses", "Main$Holder", "Main$Sealed", "Main$Kept");
        Class<?> uses = partial.loadClass("Main$Uses");
        show("fields", uses::getDeclaredFields);
        show("public fields", uses::getFields);
        show("methods", uses::getDeclaredMethods);
        show("public method", () -> uses.getMethod("ok"));
        show("constructors", uses::getDeclaredConstructors);
        show("components", partial.loadClass("Main$Holder")::getRecordComponents);
        show("permitted", partial.loadClass("Main$Sealed")::getPermittedSubclasses);
        show("host in another loader", uses::getNestHost);
        show("nestmates", () -> uses.isNestmateOf(Main.class));
        show("outer in another loader", partial.loadClass("Main$Kept")::getDeclaringClass);
        show("members in another loader", () -> loader("Main").loadClass("Main").getNestMembers());

        MethodHandles.Lookup hidden = MethodHandles.lookup().defineHiddenClass(bytes("Main$Template"), true, MethodHandles.Lookup.ClassOption.NESTMATE);
        Class<?> h = hidden.lookupClass();
        show("hidden", () -> List.of(h, h.arrayType(), h.isHidden(), h.arrayType().isHidden(), h.getNestHost(), h.getModifiers()));
        show("hidden outer", h::getDeclaringClass);
        show("hidden simple name", h::getSimpleName);
        show("hidden final", () -> { Field f = h.getDeclaredField("n"); f.setAccessible(true); f.set(h.getDeclaredConstructor().newInstance(), 2); return null; });
        show("hidden handle", () -> hidden.findGetter(h, "n", int.class).invoke(hidden.findConstructor(h, methodType(void.class)).invoke()));

        show("serial version", () -> ObjectStreamClass.lookup(Lazy.class).getSerialVersionUID());
        show("serial version of an array", () -> ObjectStreamClass.lookup(int[].class).getSerialVersionUID());

        Method caller = Main.class.getDeclaredMethod("caller"), forName = Class.class.getMethod("forName", String.class);
        Set<Object> seen = new LinkedHashSet<>();
        for (int i = 0; i < 200; i++) {
            seen.add(caller.invoke(null));
            seen.add(forName.invoke(null, "Main$Kept"));
            seen.add(Method.class.getMethod("invoke", Object.class, Object[].class).invoke(forName, null, new Object[] {"Main$Kept"}));
            seen.add(MethodHandles.lookup().unreflect(forName).invoke("Main$Kept"));
        }
        show("callers, before and after they are hot", () -> seen);

        MethodHandle wide = MethodHandles.lookup().findStatic(Main.class, "wide", methodType(long.class, long.class, double.class, Object.class, float.class));
        show("invoker of an invoker", () -> MethodHandles.invoker(MethodHandles.exactInvoker(wide.type()).type())
                .invoke(MethodHandles.exactInvoker(wide.type()), wide, 1L << 40, 2.0, null, 3f));
        show("widest call", () -> ((Object[]) MethodHandles.identity(Object[].class).asCollector(Object[].class, 254).invokeWithArguments(new Object[254])).length);

        Object pool = open(Class.class, "getConstantPool").invoke(Constants.class);
        new Constants().length();
        int size = (int) pool.getClass().getMethod("getSize").invoke(pool);
        for (int i = 0; i <= size; i++) {
            StringJoiner row = new StringJoiner(" | ");
            Set<String> errors = new TreeSet<>();
            for (String getter : List.of("getClassAt", "getClassAtIfLoaded", "getClassRefIndexAt", "getMethodAt", "getMethodAtIfLoaded", "getFieldAt",
                    "getMemberRefInfoAt", "getNameAndTypeRefIndexAt", "getNameAndTypeRefInfoAt", "getLongAt", "getStringAt", "getUTF8At", "getTagAt")) {
                try {
                    row.add(Arrays.deepToString(new Object[] {pool.getClass().getMethod(getter, int.class).invoke(pool, i)}));
                } catch (InvocationTargetException e) {
                    errors.add(e.getCause().getMessage());
                }
            }
            System.out.println(i + " " + row + " " + errors);
        }
    }

    static Method open(Class<?> c, String name) throws NoSuchMethodException {
        Method m = c.getDeclaredMethod(name);
        m.setAccessible(true);
        return m;
    }
}
