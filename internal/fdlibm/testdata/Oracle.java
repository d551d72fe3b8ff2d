import java.io.*;
import java.lang.invoke.*;

/** Reads pairs of doubles, and writes the result of each named StrictMath method for each pair. */
public class Oracle {
    public static void main(String[] names) throws Throwable {
        var inputs = java.nio.ByteBuffer.wrap(System.in.readAllBytes()).asDoubleBuffer();
        try (var out = new DataOutputStream(new BufferedOutputStream(System.out, 1 << 16))) {
            for (String name : names) {
                MethodHandle function = find(name);
                for (inputs.rewind(); inputs.hasRemaining(); ) {
                    out.writeDouble((double) function.invokeExact(inputs.get(), inputs.get()));
                }
            }
        }
    }

    static MethodHandle find(String name) throws ReflectiveOperationException {
        var unary = MethodType.methodType(double.class, double.class);
        try {
            return MethodHandles.dropArguments(MethodHandles.lookup().findStatic(StrictMath.class, name, unary), 1, double.class);
        } catch (NoSuchMethodException e) {
            return MethodHandles.lookup().findStatic(StrictMath.class, name, unary.appendParameterTypes(double.class));
        }
    }
}
