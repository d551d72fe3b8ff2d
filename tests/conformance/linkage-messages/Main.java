import java.lang.invoke.*;
import java.util.*;

/** The words of linkage errors, and of their causes, the first time and the second. */
public class Main extends Check {
    static final String LIBRARY = """
        class public p/L, ctor, field public i I, field public static s I, field private static hidden I, field static local I, field protected static guarded I
        field public final fixed I, field public static final FIXED I, method public static set ()V, iconst_0, putstatic p/L.FIXED I, return
        method public v ()V, return, method public static st ()V, return, method private static priv ()V, return, method protected prot ()V, return
        class p/Local, ctor, class abstract p/LocalAbstract, class interface p/LocalFace
        class public abstract p/Abstract, ctor, method public abstract v ()V, class public p/Concrete extends p/Abstract, ctor
        class public interface p/I, method public abstract v ()V, method public static st ()V, return
        class public p/Impl implements p/I, ctor, class public p/NoCtor extends p/L
        class public p/Shy implements p/I, ctor, method v ()V, return
        class public p/Inherits extends p/Abstract implements p/I, ctor
        class public interface p/D1, method public v ()V, return, class public interface p/D2, method public v ()V, return
        class public p/Both implements p/D1 p/D2, ctor
        class public interface p/Again implements p/D1, method public abstract v ()V, class public p/Reabstracted implements p/Again, ctor
        class public interface p/Below implements p/D1
        class public p/Far implements p/Below, ctor, method public go ()V, aload 0, invokespecial p/D1.v ()V itf, return
        class public p/Up extends p/Abstract, ctor, method public go ()V, aload 0, invokespecial p/Abstract.v ()V, return
        class public final p/Final, class public p/FromFinal extends p/Final, class public p/FromInterface extends p/I, class public p/ImplementsClass implements p/L
        class public p/Orphan extends p/Missing, class public p/Egg extends p/Hen, class public p/Hen extends p/Egg
        class public q/FromLocal extends p/Local, class public q/FromLocalAbstract extends p/LocalAbstract, class public q/FromLocalFace implements p/LocalFace
        class public q/FromInternal extends jdk/internal/loader/Resource
        class public p/Sealed, permits q/Quiet, class public p/Intruder extends p/Sealed, class q/Quiet extends p/Sealed
        class public interface p/SealedFace, permits p/None, class public p/Implementer implements p/SealedFace, class public interface p/Extender implements p/SealedFace
        class public p/OtherModule implements java/lang/constant/ConstantDesc
        class public p/Fixed, method public final f ()V, return, class public p/Overrider extends p/Fixed, method public f ()V, return
        class public p/Stray, nesthost p/L, method public static go ()V, invokestatic p/L.priv ()V, return
        class public p/Lost, nesthost p/Missing, method public static go ()V, invokestatic p/L.priv ()V, return
        class public p/Broken, field public static s I, method static <clinit> ()V, iconst_1, iconst_0, idiv, pop, return
        class public p/FromBroken extends p/Broken, ctor
        """;

    public static Object fail(MethodHandles.Lookup lookup, String name, MethodType type, Object... args) { throw new IllegalStateException("no site"); }

    public static Object fail(MethodHandles.Lookup lookup, String name, Class<?> type, Object... args) { throw new IllegalStateException("no constant"); }

    static String make(String name) { return "new " + name + ", dup, invokespecial " + name + ".<init> ()V, "; }

    static String words(Throwable e) {
        return e == null ? "ok" : e.toString().replaceAll("@(0x)?[0-9a-f]+", "@") + (e.getCause() == null ? "" : " <- " + words(e.getCause()));
    }

    public static void main(String[] args) throws Throwable {
        Map<String, byte[]> library = new Asm(LIBRARY).bytes;
        library.put("p.Misnamed", library.get("p.L"));
        List<String> bodies = new ArrayList<>(List.of(
            "ldc class:[[Lp/Missing;", "getstatic p/L.nothing [%S", "getstatic p/L.i I", make("p/L") + "getfield p/L.s I",
            "getstatic p/L.hidden I", "getstatic p/L.local I", "getstatic p/L.guarded I", "iconst_1, putstatic p/L.FIXED I", "invokestatic p/L.set ()V",
            "invokestatic p/L.nothing ()V", "invokestatic p/NoCtor.v ()V", "aconst_null, invokevirtual p/NoCtor.st ()V", "invokestatic p/L.priv ()V",
            make("p/L") + "invokevirtual p/L.prot ()V", "new p/NoCtor, invokespecial p/NoCtor.<init> ()V", "ldc class:[Lp/Local;", "ldc class:jdk/internal/misc/VM",
            "invokestatic p/I.st ()V", "invokestatic p/L.st ()V itf", "aconst_null, invokevirtual p/I.v ()V", "aconst_null, invokeinterface p/L.v ()V",
            "aconst_null, invokeinterface p/I.st ()V", "aconst_null, invokeinterface p/I.clone ()%O",
            make("p/L") + "invokeinterface p/I.v ()V", make("p/L") + "invokeinterface p/I.hashCode ()I", make("p/L") + "invokeinterface p/I.getClass ()L~Class;",
            make("p/Impl") + "invokeinterface p/I.v ()V", make("p/Impl") + "invokevirtual p/Impl.v ()V", make("p/Shy") + "invokeinterface p/I.v ()V",
            make("p/Inherits") + "invokeinterface p/I.v ()V", make("p/Concrete") + "invokevirtual p/Abstract.v ()V",
            make("p/Both") + "invokeinterface p/D1.v ()V", make("p/Both") + "invokevirtual p/Both.v ()V",
            make("p/Reabstracted") + "invokeinterface p/D1.v ()V", make("p/Reabstracted") + "invokevirtual p/Reabstracted.v ()V",
            make("p/Up") + "invokevirtual p/Up.go ()V", "invokestatic p/Stray.go ()V", "invokestatic p/Lost.go ()V",
            "getstatic p/Broken.s I", "new p/FromBroken", "ldc mt:(Lp/Local;)V", "ldc mt:(Lp/Missing;)V",
            "ldc mh:invokestatic:p/L.nothing:()V", "ldc mh:invokestatic:p/L.priv:()V", "ldc mh:invokestatic:p/I.st:()V", "ldc mh:getstatic:p/L.i:I",
            "indy site ()V Main.fail", "ldc condy:constant:I:Main.fail", "indy site ()V Main.nothing"));
        for (String name : "p/FromFinal p/FromInterface p/ImplementsClass p/Orphan p/Egg p/Misnamed q/FromLocal q/FromLocalAbstract q/FromLocalFace q/FromInternal p/Intruder q/Quiet p/Implementer p/Extender p/OtherModule p/Overrider".split(" ")) {
            bodies.add("ldc class:" + name);
        }
        for (String body : bodies) {
            Asm loader = new Asm("class public T, method public static run ()V, " + body + ", return");
            loader.bytes.putAll(library);
            String first = words(thrown(() -> loader.call("T", "run"))), second = words(thrown(() -> loader.call("T", "run")));
            p(body.replaceAll("dup, invokespecial \\S+ ..V, ", ""), first + (first.equals(second) ? "" : " THEN " + second));
        }
        constraints();
        for (String name : new String[] {"", "a/b", "a.b", "[", "[V", "[La.b;", "[[I", "int", "a..b", ".a", "a;", "[Ljava.lang.String", "[L;", "[".repeat(256) + "I"}) {
            p("forName " + name.length() + " " + name.replace("[[[", ""), words(thrown(() -> Class.forName(name))).replace("[[[", "") + " | " + words(thrown(() -> Class.forName(name, false, null))).replace("[[[", ""));
        }
    }

    static void constraints() {
        String shared = """
            class public X, class public Base, ctor, field public static f LX;, method public m (LX;)V, return, method public static s (LX;)V, return
            class public interface Face, method public abstract m (LX;)V
            """;
        String own = "class public X, class public Sub extends Base, ctor, method public m (LX;)V, return, class public Impl implements Face, ctor, method public m (LX;)V, return, ";
        for (String body : new String[] {"ldc class:X, getstatic Base.f LX;", "ldc class:X, aconst_null, invokestatic Base.s (LX;)V",
                "ldc class:X, aconst_null, aconst_null, invokeinterface Face.m (LX;)V", "ldc class:X, new Sub", "ldc class:X, new Impl", "getstatic Base.f LX;, ldc class:X"}) {
            Asm parent = new Asm(shared), child = new Asm(own + "class public T, method public static run ()V, " + body + ", return");
            child.imports.putAll(Map.of("Base", parent, "Face", parent));
            p(body, words(thrown(() -> { Class.forName("X", false, parent); child.call("T", "run"); })));
        }
        Asm twice = new Asm("class public X");
        p("duplicate", words(thrown(() -> { twice.findClass("X"); twice.findClass("X"); })));
    }
}
