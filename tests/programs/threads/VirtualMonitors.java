// options: -Djdk.virtualThreadScheduler.parallelism=2 -Djdk.virtualThreadScheduler.maxPoolSize=2
// modes: +collect
import java.util.*;
import java.util.concurrent.*;

/** Many more virtual threads than carriers block on monitors, so each must unmount to do it. */
public class VirtualMonitors {
    static final Object LOCK = new Object();
    static int count;

    interface Task {
        void run() throws Exception;
    }

    static class SlowClass {
        static final int VALUE;

        static {
            try {
                Thread.sleep(50);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            VALUE = 7;
        }
    }

    static Thread start(Thread.Builder builder, Task task) {
        return builder.start(() -> {
            try {
                task.run();
            } catch (Exception e) {
                System.out.println(e + ", still interrupted " + Thread.interrupted());
            }
        });
    }

    /** One thread in ten is a platform thread. */
    static void together(int threads, Task task) throws Exception {
        List<Thread> all = new ArrayList<>();
        for (int i = 0; i < threads; i++) all.add(start(i % 10 == 0 ? Thread.ofPlatform() : Thread.ofVirtual(), task));
        for (Thread thread : all) thread.join();
    }

    static void await(Thread thread, Thread.State state) {
        while (thread.getState() != state) Thread.yield();
    }

    static void waitOnLock(long millis) throws InterruptedException {
        synchronized (LOCK) {
            synchronized (LOCK) {
                LOCK.wait(millis);
            }
            System.out.println("woke holding the lock " + Thread.holdsLock(LOCK));
        }
    }

    static int recurse(int depth) {
        return recurse(depth + 1) + 1;
    }

    public static void main(String[] args) throws Exception {
        together(50, () -> {
            for (int i = 0; i < 100; i++) {
                synchronized (LOCK) {
                    int[] seen = {count};
                    if (i % 10 == 0) Thread.yield();
                    count = seen[0] + 1;
                }
            }
        });
        System.out.println("counted " + count);

        count = 0;
        together(200, () -> {
            synchronized (LOCK) {
                if (++count == 200) LOCK.notifyAll();
                while (count < 200) LOCK.wait();
            }
        });
        System.out.println("met " + count);

        Thread waiter = start(Thread.ofVirtual(), () -> waitOnLock(0));
        await(waiter, Thread.State.WAITING);
        System.gc();
        System.out.println("its stack shows the wait "
                + Arrays.stream(waiter.getStackTrace()).anyMatch(frame -> frame.getMethodName().equals("waitOnLock")));
        synchronized (LOCK) {
            LOCK.notify();
            await(waiter, Thread.State.BLOCKED);
        }
        waiter.join();

        start(Thread.ofVirtual(), () -> waitOnLock(5)).join();
        waiter = start(Thread.ofVirtual(), () -> waitOnLock(Long.MAX_VALUE));
        await(waiter, Thread.State.TIMED_WAITING);
        waiter.interrupt();
        waiter.join();

        Set<Integer> values = ConcurrentHashMap.newKeySet();
        List<Thread> users = new ArrayList<>();
        for (int i = 0; i < 10; i++) users.add(start(Thread.ofVirtual(), () -> values.add(SlowClass.VALUE)));
        for (Thread user : users) user.join();
        System.out.println("an initialiser that sleeps keeps its carrier " + values);

        start(Thread.ofVirtual(), () -> {
            try {
                recurse(0);
            } catch (StackOverflowError e) {
                System.out.println("overflowed in " + e.getStackTrace()[0].getMethodName());
            }
        }).join();
    }
}
