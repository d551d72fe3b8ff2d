// </script><img src=x> <!-- {{script}}
public class Markup {
    static int twice(long unused, int n, String text) {
        return n + n;
    }

    public static void main(String[] args) {
        Thread.currentThread().setName("<img src=y>");
        int n = twice(7L, 21, "</script><img src=z>");
        while (n > 0) {
            n |= 1;
        }
    }
}
