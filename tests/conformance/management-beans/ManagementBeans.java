import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;
import javax.management.ObjectName;

/** What a program can learn of its runtime through the platform's MXBeans. */
public class ManagementBeans {
    static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(GarbageCollectorMXBean::getCollectionCount).sum();
    }

    static void start(String name, Runnable body) {
        Thread thread = new Thread(body, name);
        thread.setDaemon(true);
        thread.start();
    }

    static void meet(CountDownLatch latch) {
        latch.countDown();
        while (latch.getCount() > 0) {
            Thread.yield();
        }
    }

    static void deadlock() throws InterruptedException {
        Object monitor = new Object();
        ReentrantLock lock = new ReentrantLock();
        CountDownLatch both = new CountDownLatch(2);
        start("first", () -> {
            synchronized (monitor) {
                meet(both);
                lock.lock();
            }
        });
        start("second", () -> {
            lock.lock();
            meet(both);
            synchronized (monitor) {
                lock.unlock();
            }
        });
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long[] ids;
        while ((ids = threads.findDeadlockedThreads()) == null) {
            Thread.sleep(5);
        }
        Arrays.sort(ids);
        for (ThreadInfo info : threads.getThreadInfo(ids, true, true)) {
            System.out.println(info.getThreadName() + " " + info.getThreadState() + " on " + info.getLockInfo().getClassName() + " of "
                    + info.getLockOwnerName() + ", holds " + info.getLockedMonitors().length + "+" + info.getLockedSynchronizers().length);
        }
        System.out.println(threads.findMonitorDeadlockedThreads() + " " + threads.getThreadInfo(123456) + " "
                + threads.getThreadInfo(ids[0], 1).getStackTrace().length + " " + (threads.getThreadCount() == threads.getAllThreadIds().length));
    }

    public static void main(String[] args) throws Exception {
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        System.out.println(runtime.getInputArguments().containsAll(List.of("-Xmx64m", "-Dkey=value")));
        System.out.println(runtime.getPid() == ProcessHandle.current().pid() && runtime.getStartTime() <= System.currentTimeMillis());
        System.out.println(ManagementFactory.getClassLoadingMXBean().getLoadedClassCount() > 300);

        MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        System.out.println(heap.getUsed() <= heap.getMax() && heap.getMax() <= 64 << 20);
        long before = collections();
        System.gc();
        System.out.println(collections() > before);
        System.out.println(ManagementFactory.getMemoryPoolMXBeans().stream()
                .allMatch(pool -> pool.getMemoryManagerNames().length > 0 && pool.getPeakUsage().getUsed() >= 0));

        var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        System.out.println(system.getTotalMemorySize() > 0 && system.getOpenFileDescriptorCount() >= 3 && system.getProcessCpuTime() > 0
                && system.getProcessCpuLoad() <= 1 && system.getCpuLoad() <= 1 && system.getSystemLoadAverage() >= 0);

        var diagnostic = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        for (String flag : List.of("UseCompressedOops", "ObjectAlignmentInBytes", "MaxHeapSize", "NoSuchFlag")) {
            try {
                System.out.println(flag + " " + diagnostic.getVMOption(flag).getValue());
            } catch (IllegalArgumentException e) {
                System.out.println(e);
            }
        }
        System.out.println(ManagementFactory.getPlatformMBeanServer().getAttribute(new ObjectName("java.lang:type=Memory"), "Verbose"));
        deadlock();
    }
}
