// options: -Xmx64m
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;

/** A collection must not wait for a thread that spins or blocks, nor lose what its frames hold. */
public class GcWhileBusy {
    interface Action {
        void run() throws Exception;
    }

    static volatile boolean stop;
    static Object garbage;
    static long endless;

    public static void main(String[] args) throws Exception {
        Object entered = new Object(), waited = new Object();
        Pipe pipe = Pipe.open();
        Selector selector = Selector.open();
        Map<String, Action> ways = new LinkedHashMap<>();
        ways.put(
                "spinning",
                () -> {
                    while (!stop) {}
                });
        ways.put("reading a pipe", () -> pipe.source().read(ByteBuffer.allocate(1)));
        ways.put("selecting", () -> selector.select());
        ways.put(
                "entering a monitor",
                () -> {
                    synchronized (entered) {
                    }
                });
        ways.put(
                "waiting",
                () -> {
                    synchronized (waited) {
                        while (!stop) waited.wait();
                    }
                });
        ways.put(
                "parked",
                () -> {
                    while (!stop) LockSupport.park();
                });
        ways.put(
                "sleeping",
                () -> {
                    try {
                        Thread.sleep(600_000);
                    } catch (InterruptedException expected) {
                    }
                });

        // This one has no call, allocation or volatile read in its loop, and must not delay exit.
        Thread.ofPlatform()
                .daemon()
                .start(
                        () -> {
                            while (true) endless++;
                        });

        Map<String, Thread> threads = new LinkedHashMap<>();
        Map<String, Integer> sums = new ConcurrentHashMap<>();
        CountDownLatch started = new CountDownLatch(ways.size());
        synchronized (entered) {
            ways.forEach(
                    (name, way) ->
                            threads.put(
                                    name,
                                    Thread.ofPlatform()
                                            .start(
                                                    () -> {
                                                        int[] mine = new int[100];
                                                        Arrays.fill(mine, name.length());
                                                        started.countDown();
                                                        try {
                                                            way.run();
                                                        } catch (Exception e) {
                                                            throw new AssertionError(e);
                                                        }
                                                        sums.put(name, Arrays.stream(mine).sum());
                                                    })));
            started.await();
            for (int round = 0; round < 8; round++) {
                for (int i = 0; i < 30_000; i++) garbage = new int[100];
                System.gc();
            }
            System.out.println("collected with " + sums.size() + " threads finished");
        }
        stop = true;
        pipe.sink().write(ByteBuffer.allocate(1));
        selector.wakeup();
        synchronized (waited) {
            waited.notify();
        }
        LockSupport.unpark(threads.get("parked"));
        threads.get("sleeping").interrupt();
        for (String name : ways.keySet()) {
            threads.get(name).join();
            System.out.println(name + ": " + sums.get(name));
        }
    }
}
