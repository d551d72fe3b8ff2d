public class Init {
    static class Table {
        static int size = 3;
    }

    public static void main(String[] args) {
        System.out.println(Table.size);
    }
}
