import java.util.*;

/** Seeded random hierarchies: what each kind of call selects, across packages, access flags and default methods. */
public class Main extends Check {
    static final String[] IN_CLASS = {null, null, null, "public", "public", "protected", "", "", "private", "public static", "public abstract"};
    static final String[] IN_INTERFACE = {null, null, "public", "public", "public abstract", "public abstract", "private", "public static"};

    static String method(String flags, String owner) {
        if (flags == null) return "";
        return ", method " + flags + " m ()%S" + (flags.contains("abstract") ? "" : ", ldc '" + owner + ", areturn");
    }

    static String some(Random random, List<String> interfaces) {
        StringBuilder out = new StringBuilder();
        for (String i : interfaces) if (random.nextInt(3) == 0) out.append(' ').append(i);
        return out.length() == 0 ? "" : " implements" + out;
    }

    public static void main(String[] args) throws Throwable {
        for (int seed = 0; seed < 150; seed++) {
            Random random = new Random(seed * 7919L);
            List<String> interfaces = new ArrayList<>(), classes = new ArrayList<>();
            StringBuilder text = new StringBuilder();
            for (int i = 0; i < 4; i++) {
                String name = "p/I" + i, flags = IN_INTERFACE[random.nextInt(IN_INTERFACE.length)], head = name + some(random, interfaces);
                text.append("class public interface " + head + method(flags, name));
                text.append(", method public static call (%O)%S, aload 0, invokeinterface " + name + ".m ()%S, areturn\n");
                interfaces.add(name);
            }
            for (int i = 0; i < 4; i++) {
                String name = (random.nextBoolean() ? "p" : "q") + "/C" + i, flags = IN_CLASS[random.nextInt(IN_CLASS.length)];
                String head = name + (i == 0 ? "" : " extends " + classes.get(i - 1)) + some(random, interfaces);
                text.append("class public " + head + ", ctor" + method(flags, name));
                text.append(", method public static call (%O)%S, aload 0, checkcast " + name + ", invokevirtual " + name + ".m ()%S, areturn");
                if (i > 0) text.append(", method public static up (%O)%S, aload 0, checkcast " + name + ", invokespecial " + classes.get(random.nextInt(i)) + ".m ()%S, areturn");
                text.append('\n');
                classes.add(name);
            }
            Asm loader = new Asm(text.toString());
            for (String receiver : classes.subList(2, 4)) {
                Object object = loader.loadClass(receiver.replace('/', '.')).getConstructor().newInstance();
                StringJoiner line = new StringJoiner(" ");
                for (String caller : interfaces) line.add(outcome(loader, caller, "call", object));
                for (String caller : classes.subList(0, classes.indexOf(receiver) + 1)) line.add(outcome(loader, caller, "call", object));
                p(seed + " " + receiver, line.add(outcome(loader, receiver, "up", object)));
            }
        }
    }

    static String outcome(Asm loader, String caller, String method, Object receiver) {
        try {
            return (String) loader.call(caller.replace('/', '.'), method, receiver);
        } catch (Throwable e) {
            return e.getClass().getSimpleName().replaceAll("[a-z]", "");
        }
    }
}
