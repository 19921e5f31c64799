import java.util.*;
import java.util.concurrent.atomic.*;

/** Contended monitors, wait/notify and interrupts. A lost wake-up shows as a hang. */
public class Monitors {
    interface Work {
        void run(int id) throws InterruptedException;
    }

    static void together(int count, Work work) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int id = i;
            threads.add(
                    Thread.ofPlatform()
                            .start(
                                    () -> {
                                        try {
                                            work.run(id);
                                        } catch (InterruptedException e) {
                                            throw new AssertionError(e);
                                        }
                                    }));
        }
        for (Thread thread : threads) thread.join();
    }

    public static void main(String[] args) throws Exception {
        counters();
        boundedQueue();
        interrupts();
    }

    /** Each lock is first contended, nested and hashed at about the same moment. */
    static void counters() throws InterruptedException {
        int[][] locks = new int[2_000][2];
        AtomicInteger changedHashes = new AtomicInteger();
        together(
                6,
                id -> {
                    for (int[] lock : locks) {
                        for (int i = 0; i < 50; i++) {
                            int hash = System.identityHashCode(lock);
                            synchronized (lock) {
                                synchronized (lock) {
                                    if (lock[0]++ == 0) lock[1] = hash;
                                }
                                if (lock[1] != hash || hash != lock.hashCode())
                                    changedHashes.incrementAndGet();
                            }
                        }
                    }
                });
        System.out.println(
                "count "
                        + Arrays.stream(locks).mapToInt(lock -> lock[0]).sum()
                        + ", changed hashes "
                        + changedHashes);
    }

    static void boundedQueue() throws InterruptedException {
        Deque<Integer> queue = new ArrayDeque<>();
        long[] sum = {0};
        together(
                6,
                id -> {
                    boolean producer = id < 3;
                    for (int i = 0; i < 2_000; i++) {
                        synchronized (queue) {
                            synchronized (queue) { // wait must give up and restore both holds
                                while (queue.size() == (producer ? 4 : 0)) queue.wait();
                            }
                            if (producer) queue.add(i);
                            else sum[0] += queue.remove();
                            queue.notifyAll();
                        }
                    }
                });
        System.out.println("queue " + sum[0]);
    }

    /** The interrupt lands just before, during or just after the start of the blocking call. */
    static void interrupts() throws InterruptedException {
        Object lock = new Object();
        Thread main = Thread.currentThread();
        AtomicInteger clean = new AtomicInteger();
        for (int i = 0; i < 600; i++) {
            int way = i % 3;
            Thread blocked =
                    Thread.ofPlatform()
                            .start(
                                    () -> {
                                        synchronized (lock) {
                                            try {
                                                while (true) {
                                                    if (way == 0) lock.wait();
                                                    else if (way == 1) Thread.sleep(600_000);
                                                    else main.join();
                                                }
                                            } catch (InterruptedException e) {
                                                if (Thread.holdsLock(lock) && !Thread.interrupted())
                                                    clean.incrementAndGet();
                                            }
                                        }
                                    });
            for (int spin = i % 50 * 100; spin > 0; spin--) Thread.onSpinWait();
            blocked.interrupt();
            blocked.join();
        }
        System.out.println("interrupted with the lock held and the flag cleared " + clean);
    }
}
