// options: -Xmx32m
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

/** Thousands of threads start and end while collections run; what each held must be given back. */
public class ShortThreads {
    static final ThreadLocal<byte[]> SCRATCH = ThreadLocal.withInitial(() -> new byte[50_000]);

    public static void main(String[] args) throws Exception {
        long[] results = new long[3_000];
        AtomicInteger uncaught = new AtomicInteger();
        Thread.setDefaultUncaughtExceptionHandler((thread, e) -> uncaught.incrementAndGet());
        Deque<Thread> running = new ArrayDeque<>();
        for (int i = 0; i < results.length; i++) {
            int id = i;
            running.add(
                    Thread.ofPlatform()
                            .start(
                                    () -> {
                                        results[id] = id + SCRATCH.get()[id]++;
                                        if (id % 10 == 0) throw new IllegalStateException();
                                    }));
            if (running.size() > 16) running.remove().join();
        }
        for (Thread thread : running) thread.join();
        System.out.println("sum " + Arrays.stream(results).sum() + ", uncaught " + uncaught);

        CountDownLatch ready = new CountDownLatch(500), go = new CountDownLatch(1);
        running.clear();
        for (int i = 0; i < 500; i++) {
            running.add(
                    Thread.ofPlatform()
                            .start(
                                    () -> {
                                        ready.countDown();
                                        try {
                                            go.await();
                                        } catch (InterruptedException e) {
                                            throw new AssertionError(e);
                                        }
                                    }));
        }
        ready.await();
        System.gc();
        System.out.println("alive at once " + running.stream().filter(Thread::isAlive).count());
        go.countDown();
        for (Thread thread : running) thread.join();
        System.out.println(
                "afterwards "
                        + running.stream().map(Thread::getState).distinct().toList()
                        + ", uncaught "
                        + uncaught);

        Thread main = Thread.currentThread();
        new Thread(
                        () -> {
                            try {
                                main.join();
                            } catch (InterruptedException e) {
                                throw new AssertionError(e);
                            }
                            System.out.println("a thread outlives main");
                        })
                .start();
    }
}
