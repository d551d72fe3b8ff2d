import java.io.*;
import java.nio.file.*;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.*;
import java.util.*;

/** How processes are found, started, described and ended. */
public class Main extends Check {
    static String run(ProcessBuilder builder) throws Exception {
        Process process = builder.start();
        process.getOutputStream().close();
        return new String(process.getInputStream().readAllBytes()).strip().replace('\n', ' ') + " -> " + process.waitFor();
    }

    static ProcessBuilder shell(String script) { return new ProcessBuilder("sh", "-c", script); }

    /** Prints the system's words for why a process does not start. The JDKs word the rest in different ways. */
    static void failure(String label, ProcessBuilder builder) {
        p(label, thrown(builder::start).getCause().getMessage().replaceAll("^error=(\\d+), (.*)|^Exec failed, error: (\\d+) \\((.*)\\) $", "$1$3 $2$4"));
    }

    public static void main(String[] args) throws Exception {
        Path dir = Path.of(args[0]), script = Files.writeString(dir.resolve("script"), "echo no interpreter line: $1\n");
        failure("missing", new ProcessBuilder("no-such-program"));
        failure("not executable", new ProcessBuilder(script.toString()));
        Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
        p("script", run(new ProcessBuilder("./script", "x").directory(dir.toFile())));
        c("missing folder", () -> shell("true").directory(new File("/no/such")).start());
        p("empty arguments", run(new ProcessBuilder("printf", "<%s>", "", "a", "")));
        var bare = new ProcessBuilder("env");
        bare.environment().clear();
        p("no environment", run(bare));
        bare.environment().put("PATH", "/nowhere");
        p("found on the parent's path", run(bare));
        p("merged", run(shell("echo out; echo err >&2; exit 3").redirectErrorStream(true)));
        p("signalled", run(shell("kill -9 $$")));
        try (var open = new FileInputStream(script.toFile())) { p("descriptors", run(new ProcessBuilder("ls", "/proc/self/fd"))); }
        p("redirected", all(run(new ProcessBuilder("wc", "-c").redirectInput(script.toFile())), run(shell("echo x").redirectOutput(ProcessBuilder.Redirect.DISCARD))));
        var pipeline = ProcessBuilder.startPipeline(List.of(shell("echo abc"), new ProcessBuilder("tr", "a-z", "A-Z")));
        p("pipeline", new String(pipeline.get(1).getInputStream().readAllBytes()).strip());

        Process deaf = shell("exec <&-; echo; exec sleep 100").start();
        deaf.getInputStream().read();
        m("closed pipe", () -> deaf.getOutputStream().write(new byte[1 << 20]));
        until(() -> deaf.info().command().orElse("").endsWith("sleep") && deaf.info().arguments().isPresent());
        ProcessHandle.Info info = deaf.info();
        p("info", all(info.arguments().get(), info.commandLine().get().endsWith("/sleep 100"), info.user().get().equals(System.getProperty("user.name")),
            Duration.between(info.startInstant().get(), Instant.now()).abs().toHours(), info.totalCpuDuration().isPresent()));
        ProcessHandle self = ProcessHandle.current();
        p("family", all(deaf.toHandle().parent().get().equals(self), self.children().anyMatch(deaf.toHandle()::equals), deaf.descendants().count()));
        p("destroyed", all(deaf.toHandle().destroy(), deaf.onExit().get().exitValue(), deaf.toHandle().isAlive(), deaf.toHandle().destroy()));

        var system = new com.sun.security.auth.module.UnixSystem();
        p("user", all(system.getUsername().equals(System.getProperty("user.name")), run(new ProcessBuilder("id", "-u")).equals(system.getUid() + " -> 0")));
    }
}
