import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Semaphore;
import sun.misc.Signal;
import sun.misc.SignalHandler;

/** Moves signals between a handler, the default action and being ignored, and asks the kernel where each stands. */
public class Main {
    public static void main(String[] args) throws Exception {
        Semaphore received = new Semaphore(0);
        SignalHandler handler = signal -> received.release();
        SignalHandler byDefault = SignalHandler.SIG_DFL, ignore = SignalHandler.SIG_IGN;
        for (String name : List.of("USR1", "ALRM", "TSTP", "WINCH", "TERM")) {
            Signal signal = new Signal(name);
            StringBuilder line = new StringBuilder(name + ":");
            for (SignalHandler next : List.of(handler, byDefault, handler, ignore, byDefault, handler)) {
                Signal.handle(signal, next);
                String action = actionOf(signal);
                line.append(' ').append(action);
                if (next == handler && action.equals("caught")) {
                    Signal.raise(signal);
                    received.acquire();
                }
            }
            System.out.println(line);
        }
        System.out.println("CLD is CHLD: " + (new Signal("CLD").getNumber() == new Signal("CHLD").getNumber()));
        System.out.println("POLL is IO: " + (new Signal("POLL").getNumber() == new Signal("IO").getNumber()));
    }

    static String actionOf(Signal signal) throws Exception {
        return isIn("SigCgt:", signal) ? "caught" : isIn("SigIgn:", signal) ? "ignored" : "default";
    }

    static boolean isIn(String set, Signal signal) throws Exception {
        for (String line : Files.readAllLines(Path.of("/proc/self/status"))) {
            if (line.startsWith(set)) {
                long bits = Long.parseUnsignedLong(line.substring(set.length()).trim(), 16);
                return (bits >> (signal.getNumber() - 1) & 1) != 0;
            }
        }
        throw new AssertionError(set);
    }
}
