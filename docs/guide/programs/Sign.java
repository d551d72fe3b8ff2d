public class Sign {
    static int sign(int x) {
        return Integer.signum(x);
    }

    public static void main(String[] args) {
        System.out.println(sign(Integer.MIN_VALUE) + " " + sign(0) + " " + sign(7));
    }
}
