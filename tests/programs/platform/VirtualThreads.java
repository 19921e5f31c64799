// Virtual threads: parking with deep stacks, monitors, interruption and scoped values.
import static support.Report.*;

import module java.base;

public class VirtualThreads {
    static final ScopedValue<String> USER = ScopedValue.newInstance();
    static int arrived;

    static double descend(int n, long wide, String text) throws InterruptedException {
        if (n == 0) {
            Thread.sleep(1);
            return wide + text.length();
        }
        double local = n * 0.5;
        return descend(n - 1, wide + n, text) + local;
    }

    public static void main(String[] args) throws Exception {
        Thread first =
                Thread.ofVirtual()
                        .name("v-", 7)
                        .unstarted(
                                () -> {
                                    Thread self = Thread.currentThread();
                                    Thread.yield();
                                    show(
                                            "inside",
                                            self.isVirtual(),
                                            self.getName(),
                                            self.isDaemon(),
                                            self == Thread.currentThread());
                                    try {
                                        Thread.sleep(Duration.ofMinutes(5));
                                    } catch (InterruptedException e) {
                                        show("interrupted", e.getClass(), self.isInterrupted());
                                    }
                                });
        show("before", first.getState());
        first.start();
        while (first.getState() != Thread.State.TIMED_WAITING) Thread.sleep(1);
        first.interrupt();
        first.join();
        Object monitor = new Object();
        ThreadLocal<Integer> local = new ThreadLocal<>();
        List<Future<Double>> results = new ArrayList<>();
        try (ExecutorService pool = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 500; i++) {
                int id = i;
                results.add(
                        pool.submit(
                                () -> {
                                    local.set(id);
                                    // More waiters than carriers: this ends only if waiting frees
                                    // the carrier.
                                    synchronized (monitor) {
                                        if (++arrived == 500) {
                                            System.gc();
                                            monitor.notifyAll();
                                        }
                                        while (arrived < 500) monitor.wait();
                                    }
                                    return descend(id % 60, 1L << 33, "t" + id) + local.get();
                                }));
            }
            attempt(
                    "failure",
                    () ->
                            pool.submit(
                                            () -> {
                                                Thread.yield();
                                                throw new IOException("virtual");
                                            })
                                    .get());
        }
        show("sum", results.stream().mapToDouble(Future::resultNow).sum(), arrived);
        Thread.startVirtualThread(
                        () ->
                                ScopedValue.where(USER, "outer")
                                        .run(
                                                () -> {
                                                    ScopedValue.where(USER, "inner")
                                                            .run(
                                                                    () -> {
                                                                        Thread.yield();
                                                                        show("scoped", USER.get());
                                                                    });
                                                    show("scoped", USER.get());
                                                }))
                .join();
        show("unbound", USER.isBound());
    }
}
