/** Converts a float to a long: in its own code, in the library's, or in a second thread. */
public class Parting {
    static long convert(float x) {
        return (long) x;
    }

    public static void main(String[] args) throws InterruptedException {
        int sum = 0;
        for (int i = 0; i < 5; i++) {
            sum += i;
        }
        switch (args[0]) {
            case "own" -> System.out.println(convert(sum + 0.5f));
            case "library" -> System.out.println(Float.valueOf(sum + 0.5f).longValue());
            default -> {
                Thread other = new Thread(() -> System.out.println(convert(2.5f)));
                other.start();
                other.join();
            }
        }
    }
}
