import java.lang.invoke.*;
import java.nio.file.*;
import java.util.*;

/** Rules of loading and linking that only generated or damaged classes meet. */
public class Main extends Check {
    record Pair<T>(T first) {}

    static String firstLine(Throwable e) { return e == null ? "ok" : e.toString().lines().findFirst().get().replaceAll("@[0-9a-f]+", "@"); }

    static void hidden(String label, String body) {
        byte[] bytes = new Asm("class public Self, ctor, field public static kept LSelf;, method public static take (LSelf;)V, return, "
                + "method public go ()V, " + body + ", return").bytes.get("Self");
        p(label, firstLine(thrown(() -> MethodHandles.lookup().defineHiddenClass(bytes, true))));
    }

    static void overriding(int version) {
        m("overriding past a package-private method in version " + version, () -> new Asm("""
            class public p/A, ctor, method public m ()I, iconst_1, ireturn
            class public p/B extends p/A, ctor, method m ()I, iconst_2, ireturn
            class v%d public q/C extends p/B, ctor, method public m ()I, iconst_3, ireturn
            method public static run ()I, new q/C, dup, invokespecial q/C.<init> ()V, invokevirtual p/A.m ()I, ireturn
            """.formatted(version)).call("q.C", "run"));
    }

    static void inheritedDefault() throws Exception {
        Asm above = new Asm("class public p/Value, class public interface p/I, method public m ()Lp/Value;, aconst_null, areturn, "
                + "class public p/Base implements p/I, ctor");
        Asm below = new Asm("class public p/Value, class public p/Sub extends p/Base, ctor, method public m ()Lp/Value;, aconst_null, areturn");
        below.imports.put("p.Base", above);
        above.loadClass("p.Value");
        below.loadClass("p.Value");
        p("constraint", firstLine(thrown(() -> Class.forName("p.Sub", true, below))));
    }

    static void specialInInterface(String target) {
        Asm classes = new Asm("""
            class public interface I, method public m ()I, iconst_1, ireturn
            class public interface J implements I, method public m ()I, iconst_2, ireturn, method private own ()I, iconst_3, ireturn
            method public static call (LJ;)I, aload 0, invokespecial %s ()I itf, ireturn
            class public Good implements J, ctor, method public m ()I, iconst_4, ireturn
            class public Bad implements I, ctor
            class public T, method public static run (Ljava/lang/Object;)I, aload 0, invokestatic J.call (LJ;)I itf, ireturn
            """.formatted(target));
        for (String receiver : List.of("Good", "Bad", "Good")) {
            m("invokespecial " + target + " on " + receiver, () -> classes.call("T", "run", classes.loadClass(receiver).getConstructor().newInstance()));
        }
    }

    public static void main(String[] args) throws Throwable {
        hidden("a hidden class as itself", "aload 0, invokevirtual Self.go ()V");
        hidden("a hidden class as an argument of its old name", "aload 0, invokestatic Self.take (LSelf;)V");
        hidden("a hidden class in a field of its old name", "aload 0, putstatic Self.kept LSelf;");
        overriding(50);
        overriding(51);
        inheritedDefault();
        for (String target : List.of("I.m", "J.m", "J.own")) specialInInterface(target);

        Asm misspelt = new Asm("class public Misspelt, field public a;b I");
        p("a bad name under the application's loader", firstLine(thrown(() -> MethodHandles.lookup().defineClass(misspelt.bytes.get("Misspelt")))));
        Asm future = new Asm("");
        future.bytes.put("Future", HexFormat.of().parseHex("cafebabe000000ff"));
        c("nothing but a version", () -> future.loadClass("Future"));
        p("a record's signature is interned", Pair.class.getRecordComponents()[0].getGenericSignature() == "TT;");

        String message = thrown(() -> Asm.run("raw", "(I)V", "a: iload 0, ifeq b, fconst_0, b: frame I / J, return, c: frame / ~Error, athrow, catch a b c ~Error", 0)).getMessage();
        System.out.print(message.substring(message.indexOf("  Bytecode:")));
    }
}
