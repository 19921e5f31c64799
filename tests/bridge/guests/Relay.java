import java.util.concurrent.atomic.AtomicInteger;

/** A loop that makes no call and never blocks. */
public class Relay {
    static final AtomicInteger SPINNING = new AtomicInteger();
    static volatile boolean isTold;

    public static void spinUntilTold() {
        SPINNING.incrementAndGet();
        while (!isTold) {}
    }

    public static int spinning() { return SPINNING.get(); }
    public static void tell() { isTold = true; }
}
