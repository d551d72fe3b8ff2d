import java.io.*;
import java.lang.invoke.*;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;
import java.lang.module.*;
import java.lang.ref.*;
import java.lang.reflect.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.*;

/** What the VM asks of class loaders, and what it keeps of them: delegation, locking, modules, hidden classes and unloading. */
public class Main extends Check {
    static byte[] bytes(String text) { return new Asm(text).bytes.values().iterator().next(); }

    static class Definer extends ClassLoader {
        Definer(String name) { super(name, null); }
        Class<?> define(String name, byte[] b) { return defineClass(name, b, 0, b.length); }
        Class<?> define(ByteBuffer b) { return defineClass(null, b, null); }
        Class<?> loaded(String name) { return findLoadedClass(name); }
    }

    static class Parallel extends ClassLoader {
        static { registerAsParallelCapable(); }
        @Override protected Class<?> findClass(String name) throws ClassNotFoundException { throw new ClassNotFoundException("locked " + Thread.holdsLock(this)); }
    }

    static ClassLoader answering(Function<String, Class<?>> answer) {
        return new ClassLoader(null) {
            @Override public Class<?> loadClass(String name) { return answer.apply(name); }
        };
    }

    public static void main(String[] args) throws Throwable {
        asking();
        defining();
        hidden();
        modules();
        racing();
        large();
        unloading();
    }

    static void asking() {
        m("null answer", () -> Class.forName("a.B", false, answering(name -> null)));
        m("wrong answer", () -> Class.forName("a.B", false, answering(name -> String.class)));
        m("primitive answer", () -> Class.forName("int", false, answering(name -> int.class)));
        m("throwing", () -> Class.forName("[La.B;", false, answering(name -> { throw new IllegalStateException(name); })));
        AtomicInteger asked = new AtomicInteger();
        ClassLoader once = answering(name -> { asked.incrementAndGet(); return String.class; });
        m("asked", () -> all(Class.forName("java.lang.String", false, once), Class.forName("[[Ljava.lang.String;", false, once), Class.forName("[I", false, once), asked));
        m("parallel", () -> Class.forName("a.B", false, new Parallel()));
        m("serial", () -> Class.forName("a.B", false, new ClassLoader(null) {
            @Override public Class<?> loadClass(String name) throws ClassNotFoundException { throw new ClassNotFoundException("locked " + Thread.holdsLock(this)); }
        }));
        Definer d = new Definer("d");
        m("initiated", () -> all(d.loaded("java.util.BitSet"), d.loadClass("java.util.BitSet"), d.loaded("java.util.BitSet"),
            Class.forName("java.util.BitSet", false, d), d.loaded("java.util.BitSet"), d.loaded("[Ljava.util.BitSet;"), d.loaded(null)));
        m("boot packages", () -> all(String.class.getPackage(), Arrays.stream(Package.getPackages()).anyMatch(p -> p.getName().equals("java.util"))));
    }

    static void defining() {
        p("prohibited", thrown(() -> new Definer("d").define(null, bytes("class public java/x/Y"))).toString().replaceAll(" @\\w+", ""));
        byte[] plain = bytes("class public p/Plain");
        m("direct buffer", () -> new Definer("d").define(ByteBuffer.allocateDirect(plain.length + 3).position(3).put(plain).position(3)));
        m("own superclass", () -> new Definer("d").define("A", bytes("class public A extends A")));
        m("later change", () -> { byte[] b = plain.clone(); Class<?> c = new Definer("d").define(null, b); Arrays.fill(b, (byte) 0); return c.getName(); });
        m("cast", () -> {
            Object o = Array.newInstance(new Definer("d").define(null, plain), 0);
            return thrown(() -> ((java.sql.Date[]) o).clone()).getMessage().replaceAll("@\\w+", "");
        });
        m("constants", () -> new Asm("""
            class public K, field public static final z Z = 3, field public static final b B = 511, field public static s %S = 'text, field public i I = 4
            method public static run ()%S, getstatic K.z Z, getstatic K.b B, iadd, invokestatic ~String.valueOf (I)%S, getstatic K.s %S, invokevirtual ~String.concat (%S)%S, areturn
            """).call("K", "run"));
    }

    static void hidden() throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        byte[] b = bytes("""
            class public H, ctor, field static s I, method public static self ()%O, ldc class:H, areturn
            method public static array ()%O, iconst_1, anewarray H, areturn, method public static named ()%O, ldc class:[LH;, areturn
            """);
        Class<?> c = lookup.defineHiddenClass(b, true).lookupClass(), mate = lookup.defineHiddenClass(b, false, ClassOption.NESTMATE).lookupClass();
        p("hidden", all(c.getName().matches("H/0x[0-9a-f]{16}"), c.getMethod("self").invoke(null) == c, c.getNestHost() == c, mate.getNestHost()));
        p("hidden array", c.getMethod("array").invoke(null).getClass().getName().replaceAll("0x\\w+", ""));
        p("hidden by name", all(thrown(() -> c.getMethod("named").invoke(null)).getCause(), attempt(() -> Class.forName(c.getName().replace('/', '+')))));
        m("hidden superclass", () -> lookup.defineHiddenClass(bytes("class public H extends H"), true));
        m("hidden unverifiable", () -> thrown(() -> lookup.defineHiddenClass(bytes("class public H, method static f ()I, aconst_null, ireturn"), false)).getClass());
    }

    static void modules() throws Throwable {
        Map<String, ModuleDescriptor> descriptors = Map.of(
            "a", ModuleDescriptor.newModule("a").version("1.2").packages(Set.of("pa")).build(),
            "b", ModuleDescriptor.newModule("b").exports("pb").packages(Set.of("secret")).build());
        ModuleFinder finder = new ModuleFinder() {
            public Optional<ModuleReference> find(String name) {
                return Optional.ofNullable(descriptors.get(name)).map(d -> new ModuleReference(d, null) { public ModuleReader open() { return null; } });
            }
            public Set<ModuleReference> findAll() { return Set.of(find("a").get(), find("b").get()); }
        };
        StringBuilder text = new StringBuilder("class public pb/B, class public secret/S, class public loose/U");
        List<String> targets = List.of("pb/B", "secret/S", "loose/U", "java/sql/Date", "pb/B", "secret/S", "secret/S", "loose/U");
        for (int i = 0; i < targets.size(); i++) text.append(", class public pa/A" + i + ", method public static run ()%O, ldc class:" + targets.get(i) + ", areturn");
        Asm loader = new Asm(text.toString());
        Configuration configuration = ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(), Set.of("a", "b"));
        ModuleLayer.Controller control = ModuleLayer.defineModules(configuration, List.of(ModuleLayer.boot()), name -> loader);
        Module a = control.layer().findModule("a").get(), b = control.layer().findModule("b").get();
        control.addOpens(a, "pa", Main.class.getModule());
        for (int i = 0; i < targets.size(); i++) {
            if (i == 4) control.addReads(a, b);
            if (i == 6) control.addExports(b, "secret", a).addReads(a, loader.getUnnamedModule());
            String name = "pa.A" + i;
            p("module access", String.valueOf(thrown(() -> loader.call(name, "run"))).replaceAll("@\\w+", ""));
        }
        p("module version", thrown(() -> ((String[]) Array.newInstance(loader.loadClass("pa.A0"), 0)).clone()).getMessage().replaceAll(" @\\w+", ""));
        c("defined twice", () -> ModuleLayer.defineModules(configuration, List.of(ModuleLayer.boot()), name -> loader));
        Asm early = new Asm("class public pa/A");
        early.loadClass("pa.A");
        m("package taken", () -> ModuleLayer.defineModules(configuration, List.of(ModuleLayer.boot()), name -> early));
    }

    static final AtomicInteger initialisations = new AtomicInteger();

    public static void count() { initialisations.incrementAndGet(); Thread.yield(); }

    static void racing() throws Throwable {
        StringBuilder text = new StringBuilder("class public C0");
        for (int i = 1; i <= 40; i++) text.append(", class public C" + i + " extends C" + i / 2 + ", method static <clinit> ()V, invokestatic Main.count ()V, return");
        Set<Class<?>> seen = ConcurrentHashMap.newKeySet();
        for (int round = 0; round < 10; round++) {
            Asm loader = new Asm(text.toString());
            List<Thread> threads = new ArrayList<>();
            for (int n = 0; n < 4; n++) threads.add(start(() -> { for (int i = 40; i > 0; i--) seen.add(Class.forName("C" + i, true, loader).arrayType()); }));
            for (Thread t : threads) t.join();
        }
        p("racing", all(seen.size(), initialisations));
    }

    static void large() throws Throwable {
        StringBuilder base = new StringBuilder("class public Base, ctor"), derived = new StringBuilder("class public Wide extends Base, ctor");
        for (int i = 0; i < 5000; i++) {
            base.append(", field f" + i + " " + "BJSI".charAt(i % 4) + ", method m" + i + " ()I, iconst_0, ireturn");
            derived.append(", field static s" + i + " %O, method m" + i + " ()I, sipush " + i + ", ireturn");
        }
        m("many members", () -> new Asm(base + ", " + derived + ", class public T, method static run ()I, new Wide, dup, invokespecial Wide.<init> ()V, invokevirtual Base.m4321 ()I, ireturn").call("T", "run"));
    }

    static void unloading() throws Throwable {
        Asm kept = new Asm("class public Kept extends Above, class public T, method static run ()%O, ldc class:[LUsed;, areturn");
        Asm[] others = {new Asm("class public Above"), new Asm("class public Used"), new Asm("class public Unused")};
        List<Reference<?>> references = new ArrayList<>();
        kept.imports.putAll(Map.of("Above", others[0], "Used", others[1], "Unused", others[2]));
        kept.loadClass("Kept");
        kept.loadClass("Unused");
        kept.call("T", "run");
        kept.imports.clear();
        for (int i = 0; i < others.length; i++) { references.add(new WeakReference<>(others[i])); others[i] = null; }
        gcUntil(() -> references.get(2).refersTo(null));
        p("unloaded while in use", references.stream().map(r -> r.refersTo(null)).toList());
        p("still resolved", kept.call("T", "run"));
        kept = null;
        p("unloaded after", gcUntil(() -> references.stream().allMatch(r -> r.refersTo(null))));

        byte[] b = bytes("class public H");
        Reference<?> weak = new WeakReference<>(MethodHandles.lookup().defineHiddenClass(b, true).lookupClass().arrayType());
        Reference<?> strong = new WeakReference<>(MethodHandles.lookup().defineHiddenClass(b, true, ClassOption.STRONG).lookupClass());
        p("hidden unloaded", all(gcUntil(() -> weak.refersTo(null)), strong.refersTo(null)));
        Reference<?> text = new WeakReference<>(("interned " + b.length).intern());
        p("interned string dropped", gcUntil(() -> text.refersTo(null)));
    }
}
