import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;

/** StrictMath gives the bits that it specifies, for arguments of every size. */
public class Main extends Check {
    static void binary(String name, DoubleBinaryOperator f) {
        Random random = new Random(1);
        long digest = 0;
        for (int i = 0; i < 500; i++) {
            double x = i % 5 == 0 ? Double.longBitsToDouble(random.nextLong()) : Math.scalb(random.nextDouble() - 0.5, i % 13 - 2);
            digest = 31 * digest + Double.doubleToLongBits(f.applyAsDouble(x, random.nextDouble() - 0.5));
        }
        p(name, Long.toHexString(digest));
    }

    static void unary(String name, DoubleUnaryOperator f) { binary(name, (x, y) -> f.applyAsDouble(x)); }

    public static void main(String[] args) {
        unary("sin", StrictMath::sin);
        unary("cos", StrictMath::cos);
        unary("tan", StrictMath::tan);
        unary("asin", StrictMath::asin);
        unary("acos", StrictMath::acos);
        unary("atan", StrictMath::atan);
        unary("log", StrictMath::log);
        unary("log10", StrictMath::log10);
        unary("log1p", StrictMath::log1p);
        unary("exp", StrictMath::exp);
        unary("expm1", StrictMath::expm1);
        unary("sinh", StrictMath::sinh);
        unary("cosh", StrictMath::cosh);
        unary("tanh", StrictMath::tanh);
        unary("sqrt", StrictMath::sqrt);
        binary("atan2", StrictMath::atan2);
        binary("IEEEremainder", StrictMath::IEEEremainder);
    }
}
