/** Makes objects at addresses that others have had, on two threads. */
public class Churn extends Thread {
    static void see(Object o) {}

    @Override
    public void run() {
        for (int i = 0; i < 20; i++) {
            see(new Object());
            System.gc();
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Churn other = new Churn();
        other.setName("other");
        other.start();
        other.run();
        other.join();
    }
}
