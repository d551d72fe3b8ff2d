/** The options -ea and -da, as the VM applies them and as it hands them to a class loader. */
public class AssertionOptions {
    static class On {}

    static class Off {}

    static void show() {
        for (Class<?> c : new Class<?>[] {On.class, Off.class, String.class, java.util.zip.CRC32.class, int[].class}) {
            System.out.println(c.getName() + " " + c.desiredAssertionStatus());
        }
    }

    public static void main(String[] args) {
        show();
        AssertionOptions.class.getClassLoader().setClassAssertionStatus(On.class.getName(), false);
        show();
        try {
            assert args.length > 0 : "no arguments";
        } catch (AssertionError e) {
            System.out.println(e);
        }
    }
}
