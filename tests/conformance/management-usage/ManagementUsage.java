import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GcInfo;
import com.sun.management.ThreadMXBean;
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.ReentrantLock;
import javax.management.*;
import javax.management.openmbean.CompositeData;

/** The optional measurements of the platform's MXBeans, and their notifications. */
public class ManagementUsage extends Check {
    static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    static volatile Object sink;

    static void threads() throws Exception {
        CountDownLatch done = new CountDownLatch(1);
        ReentrantLock lock = new ReentrantLock();
        long[] allocated = new long[1];
        Thread idle = start(() -> done.await());
        Thread busy = start(() -> {
            lock.lock();
            long before = THREADS.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 1000; i++) sink = new byte[i % 100 == 0 ? 100_000 : 984];
            allocated[0] = THREADS.getCurrentThreadAllocatedBytes() - before;
            while (THREADS.getCurrentThreadCpuTime() < 50_000_000) Thread.onSpinWait();
            done.await();
        });
        until(() -> busy.getState() == Thread.State.WAITING && idle.getState() == Thread.State.WAITING);
        long[] ids = {busy.getId(), idle.getId(), 1 << 30}, times = THREADS.getThreadCpuTime(ids), bytes = THREADS.getThreadAllocatedBytes(ids);
        p("cpu", all(times[0] >= 50_000_000, times[1] < 25_000_000, times[2], THREADS.getThreadUserTime(ids[0]) <= THREADS.getThreadCpuTime(ids[0])));
        p("allocated", all(allocated[0] / 20_000, bytes[0] >= allocated[0], bytes[1] < 100_000, bytes[2]));
        p("a lock that nobody waits for", THREADS.getThreadInfo(ids, false, true)[0].getLockedSynchronizers()[0].getClassName());

        p("untimed", THREADS.getThreadInfo(ids[1]).getWaitedTime());
        THREADS.setThreadContentionMonitoringEnabled(true);
        Thread blocked;
        synchronized (lock) {
            blocked = start(() -> {
                synchronized (lock) {
                    done.await();
                }
            });
            p("blocked time grows", until(() -> THREADS.getThreadInfo(blocked.getId()).getBlockedTime() >= 20));
        }
        p("waited time grows", until(() -> THREADS.getThreadInfo(blocked.getId()).getWaitedTime() >= 20));

        THREADS.setThreadCpuTimeEnabled(false);
        p("disabled", THREADS.getCurrentThreadCpuTime());
        done.countDown();
    }

    static void memory() throws Exception {
        BlockingQueue<Notification> collections = new LinkedBlockingQueue<>(), crossings = new LinkedBlockingQueue<>();
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            ((NotificationEmitter) collector).addNotificationListener((n, handback) -> collections.add(n), null, null);
        }
        ((NotificationEmitter) ManagementFactory.getMemoryMXBean()).addNotificationListener((n, handback) -> crossings.add(n), null, null);
        MemoryPoolMXBean old = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported()).findFirst().get();
        System.gc();
        long threshold = old.getUsage().getUsed() + (8 << 20);
        old.setUsageThreshold(threshold);
        old.setCollectionUsageThreshold(threshold);
        sink = new byte[16 << 20];
        System.gc();

        GarbageCollectionNotificationInfo info;
        do {
            info = GarbageCollectionNotificationInfo.from((CompositeData) collections.take().getUserData());
        } while (!info.getGcCause().equals("System.gc()"));
        GcInfo gc = info.getGcInfo();
        p(info.getGcAction(), all(gc.getId(), gc.getDuration() >= 0, gc.getMemoryUsageAfterGc().get(old.getName()).getUsed() > 0));
        p("crossed", new TreeSet<>(List.of(crossings.take().getType(), crossings.take().getType())));
        p("pool", all(old.isUsageThresholdExceeded(), old.getCollectionUsage().getUsed() >= threshold));
    }

    public static void main(String[] args) throws Exception {
        memory();
        threads();
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        p("compilation", compiler == null ? ManagementFactory.getRuntimeMXBean().getInputArguments().contains("-Xint")
                : !compiler.isCompilationTimeMonitoringSupported() || compiler.getTotalCompilationTime() >= 0);
        ManagementFactory.getClassLoadingMXBean().setVerbose(false);
        p("verbose", ManagementFactory.getClassLoadingMXBean().isVerbose());
    }
}
