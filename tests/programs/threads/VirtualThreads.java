// options: -Xmx512m
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

/** 100,000 virtual threads parked at once, more than an operating system gives threads for. */
public class VirtualThreads {
    public static void main(String[] args) throws Exception {
        int count = 100_000;
        CountDownLatch ready = new CountDownLatch(count), go = new CountDownLatch(1);
        LongAdder sum = new LongAdder();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int id = i;
            threads.add(
                    Thread.startVirtualThread(
                            () -> {
                                int[] onlyInThisFrame = {id};
                                Thread self = Thread.currentThread();
                                ready.countDown();
                                try {
                                    go.await();
                                } catch (InterruptedException e) {
                                    throw new AssertionError(e);
                                }
                                if (self == Thread.currentThread())
                                    sum.add(Arrays.hashCode(onlyInThisFrame));
                            }));
        }
        ready.await();
        System.gc();
        System.out.println("alive " + threads.stream().filter(Thread::isAlive).count());
        go.countDown();
        for (Thread thread : threads) thread.join();
        System.out.println("sum " + sum);

        // Since JDK 24, blocking inside synchronized frees the carrier thread.
        CountDownLatch inside = new CountDownLatch(1_000);
        AtomicInteger owners = new AtomicInteger();
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 1_000; i++) {
                executor.submit(
                        () -> {
                            Object lock = new Object();
                            synchronized (lock) {
                                inside.countDown();
                                inside.await();
                                Thread.sleep(1);
                                return Thread.holdsLock(lock) ? owners.incrementAndGet() : 0;
                            }
                        });
            }
        }
        System.out.println("parked inside synchronized " + owners);
    }
}
