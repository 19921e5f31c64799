// options: -Dmarker=1
// The platform management beans, including deadlock detection, and a bean of our own.
import static support.Report.*;

import module java.base;
import java.lang.management.*;
import javax.management.ObjectName;

public class Management {
    public interface CounterMBean {
        int getCount();

        int add(int n);
    }

    public static class Counter implements CounterMBean {
        int count;

        public int getCount() {
            return count;
        }

        public int add(int n) {
            return count += n;
        }
    }

    static Thread locker(String name, Object first, Object second, Phaser both) {
        return Thread.ofPlatform()
                .daemon()
                .name(name)
                .start(
                        () -> {
                            synchronized (first) {
                                both.arriveAndAwaitAdvance();
                                synchronized (second) {
                                    show("unreachable", name);
                                }
                            }
                        });
    }

    static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .mapToLong(GarbageCollectorMXBean::getCollectionCount)
                .sum();
    }

    public static void main(String[] args) throws Exception {
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        show(
                "runtime",
                runtime.getSpecVersion(),
                runtime.getInputArguments().contains("-Dmarker=1"),
                runtime.getPid() == ProcessHandle.current().pid(),
                runtime.getUptime() >= 0);
        long before = collections();
        System.gc();
        MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        show(
                "memory",
                collections() > before,
                heap.getUsed() > 0,
                heap.getUsed() <= heap.getCommitted(),
                ManagementFactory.getClassLoadingMXBean().getLoadedClassCount() > 100);
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        show("no deadlock", threads.findMonitorDeadlockedThreads() == null);
        Object a = new Object(), b = new StringBuilder();
        Phaser both = new Phaser(2);
        List<Thread> pair = List.of(locker("left", a, b, both), locker("right", b, a, both));
        while (threads.findMonitorDeadlockedThreads() == null) Thread.sleep(1);
        show("deadlocked", threads.findMonitorDeadlockedThreads().length);
        for (Thread thread : pair) {
            ThreadInfo info = threads.getThreadInfo(new long[] {thread.threadId()}, true, false)[0];
            show(
                    "thread",
                    info.getThreadName(),
                    info.getThreadState(),
                    info.getLockOwnerName(),
                    info.getLockInfo().getClassName(),
                    info.getLockedMonitors()[0].getClassName());
        }
        var server = ManagementFactory.getPlatformMBeanServer();
        ObjectName name = new ObjectName("conformance:type=Counter");
        server.registerMBean(new Counter(), name);
        show(
                "bean",
                server.invoke(name, "add", new Object[] {5}, new String[] {"int"}),
                server.getAttribute(name, "Count"),
                server.getAttribute(new ObjectName("java.lang:type=Runtime"), "SpecVersion"));
    }
}
