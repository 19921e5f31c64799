// Entering and leaving compiled code mid-loop with a live value of each type and monitors held.
import static support.Report.*;

import module java.base;

public class OsrLiveValues {
    static final int N = Integer.getInteger("iterations", 1_000_000);

    synchronized void run(Object lock, Object sameLock, long seed) {
        boolean z = false;
        byte b = 1;
        char c = 'a';
        short s = -1;
        int n = 3;
        long j = seed;
        float f = 0.5f;
        double d = -0.0;
        String text = "start";
        int[] cells = new int[4];
        Object none = null;
        double untouched = -0.0;
        float nan = Float.NaN;
        {
            long dead = seed * 2;
            show("slot to be reused", dead);
        }
        synchronized (lock) {
            synchronized (sameLock) {
                for (int i = 0; i < N; i++) {
                    z = !z;
                    b += 3;
                    c += 7;
                    s -= 11;
                    n = n * 31 + b;
                    j = j * 6364136223846793005L + c;
                    f = f * 0.5f + s;
                    d += f / 8;
                    cells[i & 3] ^= n;
                    if (i == N - N / 4) {
                        System.gc();
                        text = text + i;
                        show(
                                "inside",
                                z,
                                b,
                                (int) c,
                                s,
                                n,
                                j,
                                f,
                                d,
                                Thread.holdsLock(lock),
                                Thread.holdsLock(this));
                    }
                }
            }
            show("still held once", Thread.holdsLock(lock));
        }
        show(
                "after",
                z,
                b,
                (int) c,
                s,
                n,
                j,
                f,
                d,
                text,
                Arrays.toString(cells),
                none,
                untouched,
                nan,
                Thread.holdsLock(lock));
    }

    public static void main(String[] args) throws Exception {
        OsrLiveValues self = new OsrLiveValues();
        Object lock = new Object();
        self.run(lock, lock, Long.MIN_VALUE + 5);
        Thread other = new Thread(() -> self.run(lock, lock, 9));
        other.start();
        other.join();
    }
}
