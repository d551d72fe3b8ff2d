import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.util.*;
import java.util.function.*;

/** Each way in which a method handle can select its method, and each way in which a look-up can fail. */
public class Main {
    interface Action { Object run() throws Throwable; }

    static void show(String label, Action action) {
        try {
            System.out.println(label + ": " + action.run());
        } catch (Throwable t) {
            System.out.println(label + ": " + t.getClass().getName() + (t.getCause() == null ? "" : " <- " + t.getCause().getClass().getName()));
        }
    }

    interface Greeter {
        int CONSTANT = Integer.parseInt("7");
        String name();
        default String greet() { return "hello"; }
        private String secret() { return "secret"; }
        static String make() { return "made"; }
    }
    interface Polite extends Greeter { String name(); }
    static abstract class Base implements Polite { static long shared = 5; byte own = -1; abstract String left(); final String fixed() { return "fixed"; } }
    static class Derived extends Base { String left() { return ""; } public String name() { return "derived"; } public String greet() { return "hi"; } public String toString() { return "a Derived"; } }
    static final class Last extends Base { String left() { return ""; } public String name() { return "last"; } }

    static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    static final MethodType TEXT = methodType(String.class);

    @SuppressWarnings("unchecked")
    static void virtual(Class<?> via, String name, Object receiver) {
        show(via.getSimpleName() + "." + name, () -> {
            MethodHandle handle = LOOKUP.findVirtual(via, name, TEXT);
            Function<Object, Object> lambda = (Function<Object, Object>) LambdaMetafactory.metafactory(LOOKUP, "apply",
                    methodType(Function.class), MethodType.genericMethodType(1), handle, handle.type()).getTarget().invoke();
            return LOOKUP.revealDirect(handle) + " " + handle.invoke(receiver) + " " + lambda.apply(receiver);
        });
    }

    public static void main(String[] args) {
        for (Class<?> via : List.of(Greeter.class, Polite.class, Base.class, Derived.class)) {
            for (String name : List.of("name", "greet", "toString", "secret", "fixed", "make")) {
                virtual(via, name, new Derived());
            }
        }
        virtual(Last.class, "greet", new Last());
        virtual(Base.class, "greet", new Last());
        show("null receiver", () -> LOOKUP.findVirtual(Base.class, "greet", TEXT).invoke(null));
        show("not an implementor", () -> LOOKUP.findVirtual(Polite.class, "name", TEXT).invoke((Object) "x"));
        show("unreflected", () -> LOOKUP.unreflect(Base.class.getMethod("greet")).invoke(new Derived()));
        show("special", () -> MethodHandles.privateLookupIn(Derived.class, LOOKUP).findSpecial(Base.class, "greet", TEXT, Derived.class).invoke(new Derived()));
        show("special abstract", () -> MethodHandles.privateLookupIn(Derived.class, LOOKUP).findSpecial(Base.class, "left", TEXT, Derived.class).invoke(new Derived()));
        show("array hashCode", () -> LOOKUP.findVirtual(int[].class, "hashCode", methodType(int.class)).type());
        show("primitive", () -> LOOKUP.findVirtual(int.class, "toString", TEXT));
        show("static of interface", () -> LOOKUP.findStatic(Greeter.class, "make", TEXT).invoke());
        show("static not inherited", () -> LOOKUP.findStatic(Base.class, "make", TEXT));
        show("not static", () -> LOOKUP.findStatic(Derived.class, "name", TEXT));
        show("initialiser", () -> LOOKUP.findStatic(Base.class, "<clinit>", methodType(void.class)));
        show("abstract class", () -> LOOKUP.findConstructor(Base.class, methodType(void.class)).invoke());
        show("no constructor", () -> LOOKUP.findConstructor(Greeter.class, methodType(void.class)));
        show("private elsewhere", () -> LOOKUP.findVirtual(ArrayList.class, "grow", methodType(Object[].class)));
        show("private to the public", () -> MethodHandles.publicLookup().findVirtual(ArrayList.class, "grow", methodType(Object[].class)));
        show("inherited constant", () -> LOOKUP.findStaticGetter(Derived.class, "CONSTANT", int.class).invoke());
        show("inherited field", () -> LOOKUP.findGetter(Derived.class, "own", byte.class).invoke(new Derived()));
        show("static as instance", () -> LOOKUP.findGetter(Base.class, "shared", long.class));
        show("instance as static", () -> LOOKUP.findStaticSetter(Base.class, "own", byte.class));
        show("wrong field type", () -> LOOKUP.findGetter(Base.class, "own", int.class));
        show("private field", () -> LOOKUP.findGetter(ArrayList.class, "size", int.class));
        show("final field", () -> LOOKUP.findStaticSetter(Greeter.class, "CONSTANT", int.class));
        show("static VarHandle", () -> LOOKUP.findStaticVarHandle(Derived.class, "shared", long.class).getAndAdd(2L) + " " + Base.shared);
        show("invoker", () -> LOOKUP.findVirtual(MethodHandle.class, "invokeExact", TEXT).invoke(MethodHandles.constant(String.class, "c")));
        show("caller", () -> LOOKUP.findStatic(Class.class, "forName", methodType(Class.class, String.class)).invoke("Main$Last"));
        for (CallSite site : List.of(new MutableCallSite(TEXT), new VolatileCallSite(TEXT))) {
            show("call site", () -> {
                MethodHandle invoker = site.dynamicInvoker();
                site.setTarget(MethodHandles.constant(String.class, "new"));
                return invoker.invoke();
            });
        }
    }
}
