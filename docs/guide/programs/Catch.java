public class Catch {
    static int divide(int n) {
        return n == 0 ? 1 / n : divide(n - 1);
    }

    public static void main(String[] args) {
        try {
            divide(1);
        } catch (ArithmeticException e) {
            System.out.println(e.getMessage());
        }
    }
}
