import java.lang.invoke.*;
import java.util.concurrent.atomic.*;
import java.util.function.*;

/** Two threads race over fresh cells; outcomes that the Java memory model forbids are counted. */
public class Litmus {
    record Frozen(int value, int[] array) {}

    static final class Cell {
        volatile int x, y;
        volatile long wide;
        int plainX, plainY, first, second;
        Frozen racy;
        final byte[] bytes = new byte[2];
        final AtomicInteger owner = new AtomicInteger();
    }

    static final int BATCH = 500, BATCHES = 200;

    static void race(
            String name, Consumer<Cell> one, Consumer<Cell> other, Predicate<Cell> forbidden)
            throws Exception {
        Cell[][] batches = new Cell[BATCHES][BATCH];
        for (Cell[] batch : batches) for (int i = 0; i < BATCH; i++) batch[i] = new Cell();
        AtomicInteger arrived = new AtomicInteger();
        Consumer<Consumer<Cell>> side =
                action -> {
                    for (int i = 0; i < BATCHES; i++) {
                        arrived.incrementAndGet();
                        // Bounded, so that the test is merely weaker on a machine with one free
                        // core.
                        for (int spin = 0; spin < 20_000 && arrived.get() < 2 * (i + 1); spin++)
                            Thread.onSpinWait();
                        for (Cell cell : batches[i]) action.accept(cell);
                    }
                };
        Thread thread = Thread.ofPlatform().start(() -> side.accept(one));
        side.accept(other);
        thread.join();
        int count = 0;
        for (Cell[] batch : batches) for (Cell cell : batch) if (forbidden.test(cell)) count++;
        System.out.println(name + ": " + count + " forbidden");
    }

    public static void main(String[] args) throws Exception {
        race(
                "store buffering, volatile",
                c -> {
                    c.x = 1;
                    c.first = c.y;
                },
                c -> {
                    c.y = 1;
                    c.second = c.x;
                },
                c -> c.first == 0 && c.second == 0);
        race(
                "store buffering, fullFence",
                c -> {
                    c.plainX = 1;
                    VarHandle.fullFence();
                    c.first = c.plainY;
                },
                c -> {
                    c.plainY = 1;
                    VarHandle.fullFence();
                    c.second = c.plainX;
                },
                c -> c.first == 0 && c.second == 0);
        race(
                "message passing",
                c -> {
                    c.plainX = 1;
                    c.x = 1;
                },
                c -> {
                    int early = c.plainX;
                    c.first = c.x;
                    c.second = c.plainX + early;
                },
                c -> c.first == 1 && c.second == 0);
        race(
                "final fields",
                c -> c.racy = new Frozen(7, new int[] {7}),
                c -> {
                    Frozen f = c.racy;
                    c.first = f == null ? 14 : f.value + f.array[0];
                },
                c -> c.first != 14);
        race(
                "torn volatile long",
                c -> c.wide = -1,
                c -> {
                    long seen = c.wide;
                    c.first = seen == 0 || seen == -1 ? 0 : 1;
                },
                c -> c.first == 1);
        race(
                "neighbouring bytes",
                c -> c.bytes[0] = 1,
                c -> c.bytes[1] = 1,
                c -> c.bytes[0] + c.bytes[1] != 2);
        race(
                "one compareAndSet wins",
                c -> c.first = c.owner.compareAndSet(0, 1) ? 1 : 0,
                c -> c.second = c.owner.compareAndSet(0, 2) ? 1 : 0,
                c -> c.first + c.second != 1);
        race(
                "monitor",
                c -> {
                    synchronized (c) {
                        c.plainX++;
                    }
                },
                c -> {
                    synchronized (c) {
                        c.plainX++;
                    }
                },
                c -> c.plainX != 2);
    }
}
