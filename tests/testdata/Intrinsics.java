import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.zip.CRC32C;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Calls the methods that have intrinsics with seeded arguments, good and bad, and prints a checksum of all that each does. */
public class Intrinsics {
    static final Random random = new Random(1);
    static long sum;

    interface Trial {
        void run() throws Exception;
    }

    public static void main(String[] args) throws Exception {
        direct("java.lang.StringLatin1", "equals", "compareTo", "hashCode", "indexOfChar", "lastIndexOf", "indexOf", "inflate");
        direct("java.lang.StringUTF16", "compareTo", "hashCode", "indexOfChar", "inflate", "compress", "getChars");
        direct("java.lang.StringCoding", "countPositives", "hasNegatives", "implEncodeISOArray", "implEncodeAsciiArray");
        direct("sun.nio.cs.ISO_8859_1$Encoder", "implEncodeISOArray");
        direct("java.util.Arrays", "fill");
        direct("jdk.internal.util.ArraysSupport", "vectorizedHashCode");
        direct("java.lang.Math", "floor", "ceil", "rint", "multiplyHigh", "fma");
        direct("java.math.BigInteger", "implMultiplyToLen", "implSquareToLen", "implMulAdd");
        direct("com.sun.crypto.provider.GHASH", "processBlocks", "processBlock");
        direct("com.sun.crypto.provider.ChaCha20Cipher", "chaCha20Block", "implChaCha20Block", "xor");
        repeat("mismatch and hashCode", 300, Intrinsics::arrays);
        repeat("float fma near a tie", 200, Intrinsics::ties);
        repeat("CRC32C and Base64", 100, Intrinsics::codes);
        repeat("BigInteger", 150, Intrinsics::numbers);
        for (String name : List.of("MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512/256", "SHA3-256")) {
            repeat(name, 20, () -> digest(name));
        }
        for (String name : List.of("AES/ECB/NoPadding", "AES/CBC/NoPadding", "AES/CTR/NoPadding", "AES/GCM/NoPadding",
                "DESede/CTR/NoPadding", "DESede/CBC/NoPadding", "ChaCha20-Poly1305")) {
            repeat(name, name.startsWith("DES") ? 4 : 40, () -> cipher(name));
        }
    }

    static void repeat(String title, int times, Trial trial) {
        int thrown = 0;
        sum = 0;
        for (int i = 0; i < times; i++) {
            try {
                trial.run();
            } catch (Exception e) {
                thrown++;
                Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
                note(cause + " " + cause.getStackTrace()[0]);
            }
        }
        System.out.println(title + ": " + thrown + " of " + times + " threw, " + sum);
    }

    static void mix(long bits) {
        sum = (sum ^ bits ^ sum >>> 29) * 0x9E3779B97F4A7C15L;
    }

    static void note(Object value) {
        if (value instanceof byte[] bytes) {
            for (byte b : bytes) mix(b);
        } else if (value instanceof int[] ints) {
            for (int i : ints) mix(i);
        } else if (value instanceof char[] chars) {
            for (char c : chars) mix(c);
        } else if (value != null && value.getClass().isArray()) {
            for (int i = Array.getLength(value) - 1; i >= 0; i--) note(Array.get(value, i));
        } else if (value instanceof Double d) {
            mix(Double.doubleToRawLongBits(d));
        } else if (value instanceof Float f) {
            mix(Float.floatToRawIntBits(f));
        } else {
            mix(value == null ? 0 : value.hashCode());
        }
    }

    /** Calls static methods whatever their access, and so past the checks that their callers make. */
    static void direct(String className, String... names) throws Exception {
        Method[] methods = Class.forName(className).getDeclaredMethods();
        Arrays.sort(methods, Comparator.comparing(Method::toString));
        for (Method method : methods) {
            if (List.of(names).contains(method.getName()) && Modifier.isStatic(method.getModifiers())) {
                method.setAccessible(true);
                repeat(method.toString(), 150, () -> call(method));
            }
        }
    }

    static void call(Method method) throws Exception {
        Class<?>[] types = method.getParameterTypes();
        Object[] args = new Object[types.length];
        int scale = new int[] {2, 5, 12, 40}[random.nextInt(4)];
        for (int i = 0; i < args.length; i++) {
            args[i] = make(types[i], scale);
            int earlier = random.nextInt(12);
            if (earlier < i && types[earlier] == types[i]) {
                args[i] = random.nextBoolean() && args[earlier] instanceof byte[] bytes ? bytes.clone() : args[earlier];
            }
        }
        if (method.getName().equals("implSquareToLen") && random.nextBoolean()) {
            args[3] = 2 * (int) args[1];
            args[2] = new int[(int) args[3] & 127];
        } else if (method.getName().equals("vectorizedHashCode")) {
            args[0] = make(List.of(byte[].class, byte[].class, char[].class, short[].class, int[].class).get(random.nextInt(5)), scale);
            args[4] = 4 + random.nextInt(7);
        }
        try {
            note(method.invoke(null, args));
        } finally {
            note(args);
        }
    }

    static final int[] EDGES = {-1, -2, Integer.MIN_VALUE, Integer.MAX_VALUE, Integer.MAX_VALUE - 1, 1 << 28, 1 << 30, 255, 256, 65536};
    static final double[] REALS = {0.0, -0.0, 0.5, -0.5, 1.5, -2.5, 1, -1, 0x1p52, -0x1.fffffffffffffp51, Float.MIN_VALUE, -Float.MAX_VALUE,
        0x1p-600, -0x1p-600, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN, Double.longBitsToDouble(0xfff8000000000123L)};

    static Object make(Class<?> type, int scale) {
        if (type.isArray()) return random.nextInt(25) == 0 ? null : array(type.getComponentType(), scale);
        if (type == int.class) return random.nextInt(15) == 0 ? EDGES[random.nextInt(EDGES.length)] : random.nextInt(scale);
        if (type == long.class) return random.nextLong();
        if (type == short.class) return (short) random.nextInt();
        if (type == byte.class) return (byte) random.nextInt();
        if (type == char.class) return (char) random.nextInt();
        if (type == boolean.class) return random.nextBoolean();
        if (type == Object.class) return new Object[] {null, "text", 7}[random.nextInt(3)];
        double real = random.nextBoolean() ? REALS[random.nextInt(REALS.length)] : random.nextGaussian() * scale;
        return type == float.class ? (Object) (float) real : (Object) real;
    }

    /** Most bytes and chars come from a small alphabet, so that searches find something and encoders get far. */
    static Object array(Class<?> element, int scale) {
        int length = random.nextInt(5 * scale);
        Object array = Array.newInstance(element == Object.class && random.nextBoolean() ? String.class : element, length);
        boolean wide = random.nextBoolean();
        for (int i = 0; i < length && element.isPrimitive(); i++) {
            int c = random.nextInt(4 * scale) == 0 ? random.nextInt(512) : random.nextInt(3);
            if (array instanceof byte[] bytes) bytes[i] = (byte) (wide && i % 2 == 1 ? c >> 8 : c);
            else if (array instanceof char[] chars) chars[i] = (char) c;
            else if (array instanceof int[] ints) ints[i] = c == 0 ? -1 : random.nextInt();
            else Array.set(array, i, make(element, scale));
        }
        return array;
    }

    static byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    static void arrays() {
        byte[] a = bytes(8 + random.nextInt(400)), b = a.clone();
        if (random.nextInt(4) > 0) b[random.nextBoolean() ? random.nextInt(b.length) : b.length - 1 - random.nextInt(8)]++;
        int from = random.nextInt(8);
        note(Arrays.mismatch(a, from, a.length, b, from, b.length));
        ByteBuffer x = ByteBuffer.wrap(a), y = ByteBuffer.allocateDirect(b.length).put(b).flip();
        note(x.mismatch(y));
        char[] chars = new char[a.length / 2], otherChars = chars.clone();
        int[] ints = new int[a.length / 4], otherInts = ints.clone();
        long[] longs = new long[a.length / 8], otherLongs = longs.clone();
        x.asCharBuffer().get(chars);
        y.asCharBuffer().get(otherChars);
        x.asIntBuffer().get(ints);
        y.asIntBuffer().get(otherInts);
        x.asLongBuffer().get(longs);
        y.asLongBuffer().get(otherLongs);
        note(new int[] {Arrays.mismatch(chars, otherChars), Arrays.mismatch(ints, otherInts), Arrays.mismatch(longs, otherLongs),
            Arrays.hashCode(a), Arrays.hashCode(chars), Arrays.hashCode(ints)});
    }

    /** The product lies halfway between two floats, and the addend is too small to change a double. */
    static void ties() {
        float a = 4097 + 2 * random.nextInt(800), b = 4097 + 2 * random.nextInt(800);
        note(Math.fma(a, random.nextBoolean() ? b : -b, random.nextBoolean() ? 0x1p-60f : -0x1p-60f));
    }

    static void codes() {
        byte[] data = bytes(random.nextInt(20) == 0 ? 70_000 : random.nextInt(100));
        CRC32C crc = new CRC32C();
        crc.update(data, data.length / 3, data.length / 2);
        crc.update(ByteBuffer.allocateDirect(data.length).put(data).position(data.length / 5));
        note(crc.getValue());
        note((random.nextBoolean() ? Base64.getUrlEncoder() : Base64.getMimeEncoder()).encode(data));
    }

    static BigInteger number(int bits) {
        BigInteger n = new BigInteger(1 + random.nextInt(bits), random);
        return random.nextInt(4) == 0 ? BigInteger.ONE.shiftLeft(n.bitLength()).subtract(BigInteger.ONE) : n;
    }

    static void numbers() {
        BigInteger a = number(4000), b = number(2000), m = number(random.nextBoolean() ? 8 : 700);
        note(new Object[] {a.multiply(b), a.multiply(a), a.divideAndRemainder(b.setBit(0)), a.toString()});
        BigInteger power = a.negate().modPow(number(random.nextBoolean() ? 3 : 100), m);
        note(new Object[] {power, power.signum(), power.bitLength(), BigInteger.valueOf(3).modPow(b.setBit(2), BigInteger.valueOf(27))});
    }

    static void digest(String name) throws Exception {
        MessageDigest digest = MessageDigest.getInstance(name);
        for (int i = 0; i < 3; i++) {
            byte[] data = bytes(random.nextInt(700));
            digest.update(data, data.length / 7, data.length / 2);
            note(((MessageDigest) digest.clone()).digest());
        }
    }

    /** Works in pieces, and within one array, so that input and output overlap in every way. */
    static void cipher(String name) throws Exception {
        String algorithm = name.split("[/-]")[0];
        boolean aes = algorithm.equals("AES"), des = algorithm.equals("DESede"), authenticated = name.contains("GCM") || !aes && !des;
        SecretKeySpec key = new SecretKeySpec(bytes(aes ? 16 + 8 * random.nextInt(3) : des ? 24 : 32), algorithm);
        byte[] iv = bytes(authenticated ? 12 : aes ? 16 : 8);
        for (int i = iv.length - 2; i >= 0 && random.nextInt(20) > 0; i--) iv[i] = -1; // a counter is about to carry
        int length = 16 * random.nextInt(40), from = 40;
        byte[] buffer = bytes(2 * length + 200);
        for (int mode : new int[] {Cipher.ENCRYPT_MODE, Cipher.DECRYPT_MODE}) {
            Cipher cipher = Cipher.getInstance(name);
            cipher.init(mode, key, name.contains("ECB") ? null : name.contains("GCM") ? new GCMParameterSpec(128, iv) : new IvParameterSpec(iv));
            byte[] input = Arrays.copyOfRange(buffer, from, from + length);
            int first = random.nextInt(length + 1), to = from + (random.nextBoolean() ? 0 : random.nextInt(41) - 20);
            int done = cipher.update(buffer, from, first, buffer, to);
            length = done + cipher.doFinal(input, first, length - first, buffer, to + done);
            from = to;
            note(buffer);
        }
    }
}
