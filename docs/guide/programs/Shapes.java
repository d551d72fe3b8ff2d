public class Shapes {
    interface Shape {
        int area();
    }

    record Square(int side) implements Shape {
        public int area() {
            return side * side;
        }
    }

    record Strip(int length) implements Shape {
        public int area() {
            return length;
        }
    }

    static int twice(Shape shape) {
        return 2 * shape.area();
    }

    public static void main(String[] args) {
        boolean mixed = args.length > 0;
        int total = 0;
        for (int i = 0; i < 1000; i++) {
            total += twice(mixed && i % 2 == 0 ? new Strip(i) : new Square(i));
        }
        System.out.println(total);
    }
}
