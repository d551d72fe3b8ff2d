public class Sum {
    static int sum(char[] letters, int n) {
        int total = 0;
        for (int i = 0; i < n; i++) {
            total += letters[i];
        }
        return total;
    }

    public static void main(String[] args) {
        int n = args.length > 0 ? Integer.parseInt(args[0]) : 3;
        System.out.println(sum("a".repeat(n).toCharArray(), n));
    }
}
