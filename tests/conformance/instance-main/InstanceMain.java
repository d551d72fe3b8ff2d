/** The launcher makes an instance, and calls a main method that it inherits and that takes no arguments. */
class InstanceMain implements Startable {
    InstanceMain() {
        System.out.println("constructed");
    }
}

interface Startable {
    default void main() {
        System.out.println("started " + getClass().getName());
    }
}
