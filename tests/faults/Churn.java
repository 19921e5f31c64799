import java.util.concurrent.atomic.AtomicInteger;

/** Threads that define Work again and again, and get each copy stitched and compiled. */
public class Churn extends ClassLoader {
    static final AtomicInteger ROUNDS = new AtomicInteger();
    static byte[] work;
    static volatile Object garbage;

    public static long runCopy() throws Exception {
        for (int i = 0; i < 100; i++) garbage = new int[1000];
        return (long) new Churn().defineClass(null, work, 0, work.length).getMethod("run").invoke(null);
    }

    public static void start(int threads) throws Exception {
        work = Churn.class.getResourceAsStream("Work.class").readAllBytes();
        long expected = runCopy();
        for (int i = 0; i < threads; i++) {
            Thread.ofPlatform().daemon().start(() -> {
                try {
                    while (runCopy() == expected) if (ROUNDS.incrementAndGet() % 20 == 0) System.gc();
                } catch (Exception e) {
                    e.printStackTrace();
                }
                Runtime.getRuntime().halt(1);
            });
        }
    }

    public static int rounds() { return ROUNDS.get(); }
}
