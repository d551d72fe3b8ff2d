package app;

import java.util.List;

/** Prints what the launcher has told it. */
public class Show {
    public static void main(String[] args) {
        System.out.println(List.of(args));
        for (String key : List.of("x", "java.home", "java.class.path", "sun.java.command", "sun.java.launcher", "jdk.module.main")) {
            System.out.println(key + "=" + System.getProperty(key));
        }
        Module module = Show.class.getModule();
        System.out.println("module " + module.getName());
        System.out.println("assertions " + Show.class.desiredAssertionStatus());
        System.out.println("java.util is open " + Object.class.getModule().isOpen("java.util", module));
        if (List.of(args).contains("exit")) System.exit(42);
        if (List.of(args).contains("throw")) throw new IllegalStateException("outer", new Error("inner"));
    }
}
