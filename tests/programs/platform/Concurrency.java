// java.util.concurrent: executors, futures, locks, queues, atomics and fork/join.
import static support.Report.*;

import module java.base;

public class Concurrency {
    static class Fib extends RecursiveTask<Integer> {
        final int n;

        Fib(int n) {
            this.n = n;
        }

        protected Integer compute() {
            if (n < 2) return n;
            Fib left = new Fib(n - 1);
            left.fork();
            return new Fib(n - 2).compute() + left.join();
        }
    }

    static int guarded;

    public static void main(String[] args) throws Exception {
        var counts = new ConcurrentHashMap<Integer, Integer>();
        var sorted = new ConcurrentSkipListSet<Integer>();
        var atomic = new AtomicLong();
        var adder = new LongAdder();
        var lock = new ReentrantLock();
        var trips = new AtomicInteger();
        CyclicBarrier barrier = new CyclicBarrier(4, trips::incrementAndGet);
        try (ExecutorService pool = Executors.newFixedThreadPool(4)) {
            Callable<Void> task =
                    () -> {
                        for (int i = 0; i < 2000; i++) {
                            if (i % 500 == 0) barrier.await();
                            counts.merge(i % 5, i, Integer::sum);
                            sorted.add(i * 7 % 100);
                            atomic.addAndGet(i);
                            adder.increment();
                            lock.lock();
                            try {
                                guarded++;
                            } finally {
                                lock.unlock();
                            }
                        }
                        return null;
                    };
            for (Future<Void> f : pool.invokeAll(Collections.nCopies(4, task))) f.get();
            show(
                    "shared",
                    new TreeMap<>(counts),
                    sorted.size(),
                    sorted.last(),
                    atomic,
                    adder,
                    guarded,
                    trips);
            BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(2);
            Future<Long> consumer =
                    pool.submit(
                            () -> {
                                long h = 0;
                                for (int v; (v = queue.take()) >= 0; ) h = h * 31 + v;
                                return h;
                            });
            for (int i = 200; i >= -1; i--) queue.put(i);
            show("queue", consumer.get(), queue.poll(2, TimeUnit.MILLISECONDS));
            attempt("failed task", () -> pool.submit(() -> 1 / (guarded - 8000)).get());
            Future<?> stuck =
                    pool.submit(
                            () -> {
                                new CountDownLatch(1).await();
                                return 0;
                            });
            attemptKind("timeout", () -> stuck.get(5, TimeUnit.MILLISECONDS));
            show("cancel", stuck.cancel(true), stuck.state());
            show(
                    "stages",
                    CompletableFuture.supplyAsync(() -> 6, pool)
                            .thenCombine(CompletableFuture.supplyAsync(() -> 7), (a, b) -> a * b)
                            .thenApply(
                                    v -> {
                                        throw new IllegalStateException("v" + v);
                                    })
                            .exceptionally(e -> e.getCause().getMessage())
                            .get());
        }
        try (var timer = Executors.newSingleThreadScheduledExecutor()) {
            show("scheduled", timer.schedule(() -> "late", 5, TimeUnit.MILLISECONDS).get());
        }
        try (var pool = new ForkJoinPool(3)) {
            show("fork/join", pool.invoke(new Fib(17)));
        }
        show("parallel", LongStream.range(0, 20000).parallel().map(x -> x * x).sum());
        attemptKind(
                "unlock unheld",
                () -> {
                    lock.unlock();
                    return 0;
                });
    }
}
