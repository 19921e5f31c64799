// Compiled code that traps with the stack full still runs its handlers and releases its locks.
import static support.Report.*;

public class TrapOnFullStack {
    static final int N = Integer.getInteger("iterations", 100_000);
    static final Object LOCK = new Object();
    static long entered, left;

    // Its frame must be larger than what an overflow in descend can leave free.
    static long divide(long a, long divisor) {
        long b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z;
        b = c = d = e = f = g = h = i = j = k = l = m = n = o = p = q = r = s = t = u = a;
        v = w = x = y = z = a;
        synchronized (LOCK) {
            entered++;
            try {
                return a / divisor;
            } finally {
                left++;
            }
        }
    }

    // Its many arguments make its frames large. As the error unwinds, each level tries to divide.
    static void descend(
            int a, int b, int c, int d, int e, int f, int g, int h, int i, int j, int k, int l,
            int m, int n, int o, int p, int q) {
        try {
            descend(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q);
        } catch (StackOverflowError error) {
            divide(a, b);
        }
    }

    static void start(int padding) {
        if (padding > 0) start(padding - 1);
        else descend(1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    }

    public static void main(String[] args) {
        attemptKind("with room", () -> divide(1, 0));
        for (int i = 0; i < N; i++) divide(i, 3);
        int divisions = 0;
        for (int padding = 0; padding < 8; padding++) {
            try {
                start(padding);
            } catch (ArithmeticException e) {
                divisions++;
            }
        }
        show("balanced", divisions, entered == left, Thread.holdsLock(LOCK));
    }
}
