// ThreadMXBean: held locks with their frames, deadlocks through synchronizers, times and counts.
import static support.Report.*;

import module java.base;
import java.lang.management.*;

public class ThreadBeans {
    static final com.sun.management.ThreadMXBean BEAN = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    static final ReentrantLock LOCK = new ReentrantLock();
    static byte[] kept;

    static synchronized void outer(Object first, Object second, Runnable rest) {
        synchronized (first) { inner(second, first, rest); }
    }

    static void inner(Object second, Object notLockedHere, Runnable rest) {
        synchronized (second) { rest.run(); }
    }

    static Thread startUntil(Thread.State state, String name, Runnable task) throws Exception {
        Thread thread = Thread.ofPlatform().daemon().name(name).start(task);
        while (thread.getState() != state) Thread.sleep(1);
        return thread;
    }

    public static void main(String[] args) throws Exception {
        show("disabled", BEAN.getThreadInfo(Thread.currentThread().threadId()).getBlockedTime());
        BEAN.setThreadContentionMonitoringEnabled(true);
        Object first = new StringBuilder(), second = new int[100_000];
        var go = new Semaphore(0);
        Thread holder = startUntil(Thread.State.WAITING, "holder",
            () -> outer(first, second, () -> { go.acquireUninterruptibly(); LOCK.lock(); }));
        Thread blocked = startUntil(Thread.State.BLOCKED, "blocked", () -> { LOCK.lock(); synchronized (first) { show("unreachable"); } });
        show("none yet", BEAN.findDeadlockedThreads() == null);
        Thread.sleep(20);
        go.release();
        while (BEAN.findDeadlockedThreads() == null) Thread.sleep(1);
        show("deadlock", BEAN.findDeadlockedThreads().length, BEAN.findMonitorDeadlockedThreads() == null);
        for (ThreadInfo info : BEAN.getThreadInfo(new long[] {holder.threadId(), blocked.threadId()}, true, true)) {
            show(info.getThreadName(), info.getThreadState(), info.getLockOwnerName(), info.getLockInfo().getClassName(),
                Stream.of(info.getLockedSynchronizers()).map(LockInfo::getClassName).toList(),
                Stream.of(info.getLockedMonitors()).map(m -> m.getClassName() + " in " + m.getLockedStackFrame().getMethodName()).sorted().toList(),
                info.getBlockedTime() + info.getWaitedTime() >= 10, info.getBlockedCount() + info.getWaitedCount() > 0);
        }
        show("depth", BEAN.getThreadInfo(holder.threadId(), 2).getStackTrace().length, BEAN.getThreadInfo(holder.threadId()).getStackTrace().length);
        show("all", Stream.of(BEAN.dumpAllThreads(true, true)).filter(info -> info.toString().contains("ThreadBeans.main")).count());
        show("absent", BEAN.getThreadInfo(1L << 40), BEAN.getThreadCpuTime(1L << 40));

        long before = BEAN.getCurrentThreadAllocatedBytes();
        kept = new byte[1 << 20];
        show("allocated", BEAN.getCurrentThreadAllocatedBytes() - before >= 1 << 20, BEAN.getTotalThreadAllocatedBytes() > 1 << 20);
        show("times", BEAN.getCurrentThreadCpuTime() > 0, BEAN.getCurrentThreadUserTime() >= 0, BEAN.getThreadCpuTime(holder.threadId()) > 0);
        show("counts", BEAN.getDaemonThreadCount() < BEAN.getThreadCount(), BEAN.getThreadCount() <= BEAN.getPeakThreadCount(),
            BEAN.getAllThreadIds().length == BEAN.getThreadCount());
    }
}
