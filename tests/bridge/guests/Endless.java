import java.math.BigInteger;
import java.net.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/** Calls that never end, and try not to be ended. */
public class Endless {
    static final Object MONITOR = new Object();
    static final ReentrantLock LOCK = new ReentrantLock();
    static final BlockingQueue<String> QUEUE = new LinkedBlockingQueue<>();
    public static volatile int caught, cleaned;
    public static volatile boolean initializerSpins = true;

    public static long count(long turns) {
        long sum = 0;
        for (long i = 0; i != turns; i++) sum += i ^ sum >> 3;
        return sum;
    }

    public static void spin() { count(-1); }
    public static long nest(int turns) {
        long sum = 1;
        for (int j = 0; j < turns; j++) for (int i = 0; i < turns; i++) sum = sum * 31 % 1000003 + i;
        return sum;
    }
    public static int recurse() { return tree(100); }
    static int tree(int depth) { return depth == 0 ? 1 : tree(depth - 1) + tree(depth - 1); }
    public static void sleep() throws Exception { Thread.sleep(Long.MAX_VALUE); }
    public static void waitOn() throws Exception { synchronized (MONITOR) { MONITOR.wait(); } }
    public static void park() { while (true) LockSupport.park(); }
    public static void take() throws Exception { QUEUE.take(); }
    public static void join() { new CompletableFuture<>().join(); }
    public static void library() { "a".repeat(80).matches("(.*a){25}b"); }
    public static void allocate() { while (true) new ArrayList<>(List.of(BigInteger.TEN.pow(99))); }

    public static void accept() throws Exception {
        try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            server.accept();
        }
    }

    public static void readPipe() throws Exception {
        Process silent = new ProcessBuilder("cat").start();
        try { silent.getInputStream().read(); } finally { silent.destroy(); }
    }

    public static void swallow() {
        while (true) {
            try { spin(); } catch (Throwable ignored) { caught++; }
        }
    }

    public static void swallowInFinally() {
        while (true) {
            try { spin(); } finally { continue; }
        }
    }

    public static void swallowInLibrary() {
        while (true) new FutureTask<>(Endless::spin, null).run();
    }

    public static void swallowWrapped() {
        while (true) {
            try { Endless.class.getMethod("spin").invoke(null); } catch (Exception e) { caught++; }
        }
    }

    public static synchronized void holdLocks() {
        synchronized (MONITOR) {
            LOCK.lock();
            try { spin(); } finally { LOCK.unlock(); cleaned++; }
        }
    }

    /** Each blocks on what another thread holds until it is let go. */
    public static void enterMonitor() { synchronized (MONITOR) { caught++; } }
    public static void enterLock() { LOCK.lock(); caught++; }

    public static CountDownLatch holdElsewhere() throws Exception {
        CountDownLatch held = new CountDownLatch(1), release = new CountDownLatch(1);
        Thread.ofPlatform().start(() -> {
            synchronized (MONITOR) {
                LOCK.lock();
                held.countDown();
                try { release.await(); } catch (InterruptedException e) { caught++; }
                LOCK.unlock();
            }
        });
        held.await();
        return release;
    }

    /** Whether another thread can use all that these calls use. */
    public static boolean isUsable() throws Exception {
        var check = new FutureTask<>(() -> {
            synchronized (Endless.class) {
                synchronized (MONITOR) {
                    LOCK.lock();
                    LOCK.unlock();
                }
            }
            return QUEUE.take();
        });
        new Thread(check).start();
        Thread.sleep(5);
        QUEUE.put("item");
        return check.get(30, TimeUnit.SECONDS).equals("item") && !Thread.interrupted();
    }

    static class Slow {
        static final int VALUE;
        static {
            while (initializerSpins) Thread.onSpinWait();
            VALUE = 42;
        }
    }

    public static int initialize() { return Slow.VALUE; }

    public static void callForever(Runnable callback) {
        while (true) {
            try { callback.run(); } catch (Throwable ignored) { caught++; }
        }
    }
}
