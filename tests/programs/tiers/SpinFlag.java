// Spinning threads see volatile writes, and do not hold up a collection while they spin.
import static support.Report.*;

import module java.base;

public class SpinFlag {
    static final int N = Integer.getInteger("iterations", 300_000);
    static volatile boolean stop;
    static volatile int progress;
    static long payload;
    volatile long wide;

    public static void main(String[] args) throws Exception {
        SpinFlag shared = new SpinFlag();
        Thread flag =
                new Thread(
                        () -> {
                            int[] kept = {42};
                            for (int i = 0; !stop; i++) if (i == N) progress = 1;
                            show("flag", payload, kept[0]);
                        });
        flag.start();
        while (progress == 0) {}
        System.gc();
        payload = 0x123456789L;
        stop = true;
        flag.join();

        Thread reader =
                new Thread(
                        () -> {
                            int torn = 0;
                            for (long v; (v = shared.wide) != -1; )
                                if ((int) v != (int) (v >>> 32)) torn++;
                            show("torn reads", torn, payload);
                        });
        reader.start();
        for (long i = 0; i < N; i++) {
            payload += i;
            shared.wide = i << 32 | i;
        }
        shared.wide = -1;
        reader.join();

        Thread polling =
                new Thread(
                        () -> {
                            progress = 2;
                            while (!Thread.currentThread().isInterrupted()) {}
                            show("interrupted", progress);
                        });
        polling.start();
        while (progress != 2) Thread.onSpinWait();
        polling.interrupt();
        polling.join();
    }
}
