import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

/** Locks, atomics and threads. Rows "on two threads" give each the work of the row "on one". */
public class Threading {
    interface Task {
        void run(int index) throws Exception;
    }

    static final class Counter {
        final ReentrantLock lock = new ReentrantLock();
        long count;

        synchronized void add(int amount) { count += amount; }

        void addLocked(int amount) {
            lock.lock();
            try {
                count += amount;
            } finally {
                lock.unlock();
            }
        }

        synchronized void takeTurn(int player) throws InterruptedException {
            while (count % 2 != player) wait();
            count++;
            notify();
        }
    }

    static final Thread.Builder PLATFORM = Thread.ofPlatform(), VIRTUAL = Thread.ofVirtual();
    static final ThreadLocal<long[]> LOCAL = ThreadLocal.withInitial(() -> new long[1]);
    static final ScopedValue<Integer> SCOPED = ScopedValue.newInstance();

    public static void main(String[] args) throws Exception {
        alone();
        together();
        virtual();
    }

    static void alone() throws Exception {
        Sweep.row("monitor", 10_000, size -> () -> addAll(counters(false), size));
        Sweep.row("hashed monitor", 10_000, size -> () -> addAll(counters(true), size));
        Sweep.row("identity hash", 10_000, size -> () -> {
            long positive = 0;
            for (int i = 0; i < size; i++) {
                Object fresh = new Object();
                positive += (fresh.hashCode() ^ System.identityHashCode(fresh)) + 1;
            }
            return positive;
        });
        Sweep.row("ReentrantLock", 10_000, size -> () -> {
            Counter[] counters = counters(false);
            for (int i = 0; i < size; i++) counters[i % counters.length].addLocked(i);
            return counters[0].count;
        });
        Sweep.row("atomics", 10_000, size -> {
            AtomicLong total = new AtomicLong();
            return () -> {
                total.set(0);
                for (int i = 0; i < size; i++) total.compareAndSet(total.addAndGet(i), i);
                return total.get();
            };
        });
        Sweep.row("ThreadLocal", 10_000, size -> () -> {
            LOCAL.remove();
            for (int i = 0; i < size; i++) LOCAL.get()[0] += i;
            return LOCAL.get()[0];
        });
        Sweep.row("ScopedValue", 1000, size -> () -> {
            long sum = 0;
            for (int i = 0; i < size; i++) sum += ScopedValue.where(SCOPED, i).call(SCOPED::get);
            return sum;
        });
    }

    static void together() throws Exception {
        Sweep.row("thread start", 20, size -> () -> {
            Counter counter = new Counter();
            for (int i = 0; i < size; i++) inThreads(PLATFORM, 1, _ -> counter.add(1));
            return counter.count;
        });
        Sweep.row("contended monitor", 50_000, size -> () -> {
            Counter[] one = {new Counter()};
            inThreads(PLATFORM, 2, _ -> addAll(one, size));
            return one[0].count;
        });
        Sweep.row("contended ReentrantLock", 50_000, size -> () -> {
            Counter counter = new Counter();
            inThreads(PLATFORM, 2, _ -> {
                for (int i = 0; i < size; i++) counter.addLocked(i);
            });
            return counter.count;
        });
        Sweep.row("wait and notify", 100, takingTurns(PLATFORM));
        Sweep.row("blocking queue", 5000, passing(PLATFORM));
        Sweep.row("concurrent map", 20_000, size -> () -> {
            var counts = new ConcurrentHashMap<Integer, Integer>();
            inThreads(PLATFORM, 2, _ -> {
                for (int i = 0; i < size; i++) counts.merge(i * 31 % 5000, 1, Integer::sum);
            });
            return counts.get(0);
        });
        Sweep.row("allocation on one thread", 2000, allocating(1));
        Sweep.row("allocation on two threads", 2000, allocating(2));
    }

    static void virtual() throws Exception {
        Sweep.row("virtual thread start", 2000, size -> () -> {
            AtomicLong total = new AtomicLong();
            try (var executor = Executors.newVirtualThreadPerTaskExecutor()) {
                for (int i = 0; i < size; i++) executor.execute(total::incrementAndGet);
            }
            return total.get();
        });
        Sweep.row("virtual thread yield", 1000, size -> () -> {
            inThreads(VIRTUAL, 8, _ -> {
                for (int i = 0; i < size; i++) Thread.yield();
            });
            return size;
        });
        Sweep.row("parked virtual threads", 2000, size -> () -> {
            var arrived = new CountDownLatch(size);
            inThreads(VIRTUAL, size, _ -> {
                arrived.countDown();
                arrived.await();
            });
            return size;
        });
        Sweep.row("virtual wait and notify", 100, takingTurns(VIRTUAL));
        Sweep.row("virtual blocking queue", 5000, passing(VIRTUAL));
    }

    static Counter[] counters(boolean hashed) {
        Counter[] counters = new Counter[64];
        for (int i = 0; i < counters.length; i++) {
            counters[i] = new Counter();
            if (hashed) counters[i].hashCode();
        }
        return counters;
    }

    /** There must be a power of two of them. */
    static long addAll(Counter[] counters, int times) {
        for (int i = 0; i < times; i++) counters[i & counters.length - 1].add(i);
        return counters[0].count;
    }

    static Sweep.Setup takingTurns(Thread.Builder builder) {
        return size -> () -> {
            Counter turns = new Counter();
            inThreads(builder, 2, player -> {
                for (int i = 0; i < size; i++) turns.takeTurn(player);
            });
            return turns.count;
        };
    }

    static Sweep.Setup passing(Thread.Builder builder) {
        return size -> () -> {
            BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(64);
            long[] sum = {0};
            inThreads(builder, 2, role -> {
                for (int i = 0; i < size; i++) {
                    if (role == 0) queue.put(i);
                    else sum[0] += queue.take();
                }
            });
            return sum[0];
        };
    }

    static Sweep.Setup allocating(int threads) {
        return size -> () -> {
            AtomicLong total = new AtomicLong();
            inThreads(PLATFORM, threads, _ -> {
                for (int i = 0; i < size; i++) {
                    List<long[]> batch = new ArrayList<>();
                    for (int j = 0; j < 100; j++) batch.add(new long[j % 8]);
                    if (i == size - 1) total.addAndGet(batch.size());
                }
            });
            return total.get();
        };
    }

    static void inThreads(Thread.Builder builder, int count, Task task) throws InterruptedException {
        Thread[] threads = new Thread[count];
        for (int i = 0; i < count; i++) {
            int index = i;
            threads[i] = builder.start(() -> {
                try {
                    task.run(index);
                } catch (Exception thrown) {
                    throw new AssertionError(thrown);
                }
            });
        }
        for (Thread thread : threads) thread.join();
    }
}
