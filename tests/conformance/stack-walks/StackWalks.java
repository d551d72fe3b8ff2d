import java.lang.StackWalker.Option;
import java.lang.StackWalker.StackFrame;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** StackWalker over many batches, nested in itself, and past reflection and lambdas. */
public class StackWalks {
    static final StackWalker WALKER = StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE);

    static <T> T below(int depth, Supplier<T> action) {
        return depth == 0 ? action.get() : below(depth - 1, action);
    }

    public static class Callee {
        public static Class<?> caller() {
            return WALKER.getCallerClass();
        }

        public static List<StackFrame> frames(long unused) {
            return WALKER.walk(s -> s.toList());
        }
    }

    public static void main(String[] args) throws Exception {
        for (int depth : new int[] {0, 3, 4, 5, 6, 7, 20, 31, 32, 33, 2000}) {
            long count = below(depth, () -> WALKER.walk(s -> s.count()));
            System.out.println(depth + ": " + count);
        }
        long nested = below(40, () -> WALKER.walk(s -> s.filter(f -> WALKER.walk(t -> t.findFirst()).isPresent()).count()));
        System.out.println(nested);
        System.out.println(Callee.caller() + " " + Callee.class.getMethod("caller").invoke(null));
        for (Object o : (List<?>) Callee.class.getMethod("frames", long.class).invoke(null, 1L)) {
            StackFrame f = (StackFrame) o;
            System.out.println(f + " " + f.getDeclaringClass() + " " + f.getMethodName() + f.getDescriptor() + " " + f.getMethodType()
                    + " " + f.getByteCodeIndex() + " " + f.getFileName() + ":" + f.getLineNumber() + " " + f.isNativeMethod());
        }
        StackWalker all = StackWalker.getInstance(Set.of(Option.SHOW_HIDDEN_FRAMES), 1);
        System.out.println(below(1, () -> all.walk(s -> s.skip(1).map(StackFrame::getMethodName).toList())).toString());
    }
}
