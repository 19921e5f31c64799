// Locks on objects that never escaped must be real when wait, notify or another thread needs them.
import static support.Report.*;

import module java.base;

public class ElidedLocks {
    static final int N = Integer.getInteger("iterations", 300_000);

    static final class Box {
        int value;
        boolean done;

        synchronized void add(int n) {
            value += n;
        }
    }

    static int work(int i, int mode) throws InterruptedException {
        Box box = new Box();
        synchronized (box) {
            box.add(i);
            reenter(box, mode);
        }
        if (mode != 0)
            attemptKind(
                    "notify once released",
                    () -> {
                        box.notify();
                        return "still held";
                    });
        return box.value;
    }

    static void reenter(Box box, int mode) throws InterruptedException {
        synchronized (box) {
            if (mode == 1) {
                box.notifyAll();
                box.wait(1);
                show("timed wait", Thread.holdsLock(box), box.value);
            }
            if (mode == 2) handOver(box);
            if (mode == 3) throw new Carrier(box);
            box.add(1);
        }
    }

    static void handOver(Box box) throws InterruptedException {
        Thread other =
                new Thread(
                        () -> {
                            synchronized (box) {
                                box.value = -box.value;
                                box.done = true;
                                box.notify();
                            }
                        });
        other.start();
        while (other.isAlive() && other.getState() != Thread.State.BLOCKED) Thread.sleep(1);
        show("other thread kept out", !box.done);
        while (!box.done) box.wait();
    }

    static final class Carrier extends RuntimeException {
        final Box box;

        Carrier(Box box) {
            this.box = box;
        }
    }

    public static void main(String[] args) throws Exception {
        for (int mode = 1; mode <= 3; mode++) {
            long sum = 0;
            for (int i = 0; i < N; i++) sum += work(i, 0);
            try {
                show("mode", mode, sum, work(40, mode));
            } catch (Carrier e) {
                show("thrown", sum, e.box.value, Thread.holdsLock(e.box));
            }
        }
    }
}
