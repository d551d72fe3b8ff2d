/** Greets its arguments, or the world. */
public class Hello {
    public static void main(String[] args) {
        System.out.println("Hello, " + (args.length == 0 ? "world" : String.join(" and ", args)) + "!");
    }
}
