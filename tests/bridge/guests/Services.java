import java.lang.ref.Cleaner;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** What needs threads that were started before a fork. */
public class Services {
    static final Cleaner CLEANER = Cleaner.create();
    static final ExecutorService POOL = Executors.newFixedThreadPool(2);
    static final AtomicLong TURNS = new AtomicLong();

    public static int useAll() throws Exception {
        var cleaned = new CountDownLatch(1);
        CLEANER.register(new Object(), cleaned::countDown);
        while (!cleaned.await(10, TimeUnit.MILLISECONDS)) System.gc();
        var virtual = new FutureTask<>(() -> { Thread.sleep(1); return 1; });
        Thread.startVirtualThread(virtual);
        return virtual.get() + POOL.submit(() -> 2).get()
            + CompletableFuture.supplyAsync(() -> 4).get() + IntStream.range(0, 100).parallel().sum();
    }

    /** It allocates, and nearly always holds the monitor. */
    public static Thread startBusyThread() {
        return Thread.ofPlatform().start(() -> {
            while (true) {
                turn();
                Thread.yield();
            }
        });
    }

    /** Leaves work waiting in a timer, in a scheduler and behind a pool's busy worker. */
    public static void queueWork(CountDownLatch start) {
        new java.util.Timer(true).schedule(new java.util.TimerTask() {
            @Override public void run() { TURNS.incrementAndGet(); }
        }, 0, 5);
        Executors.newScheduledThreadPool(1).scheduleAtFixedRate(TURNS::incrementAndGet, 0, 5, TimeUnit.MILLISECONDS);
        var pool = Executors.newSingleThreadExecutor();
        pool.submit(() -> { start.countDown(); Thread.sleep(600_000); return 0; });
        pool.submit(TURNS::incrementAndGet);
    }

    static synchronized void turn() { TURNS.addAndGet(Hoarder.makeGarbage(1)); }
    public static synchronized long turns() { return TURNS.get(); }
}
