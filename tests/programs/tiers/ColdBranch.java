// Branches, switch arms and classes that are first reached after the method is hot.
import static support.Report.*;

import module java.base;

public class ColdBranch {
    static final int N = Integer.getInteger("iterations", 500_000);
    static int effects;

    static class Lazy {
        static long value;

        static {
            show("initialising after", effects);
            value = 1L << 40;
        }
    }

    static double combine(long a, double b, int c, float d) {
        return a + b * c - d;
    }

    static int inner(int i, int mode) {
        effects++;
        switch (mode) {
            case 0:
                return i & 15;
            case 1:
                return -effects;
            case 2:
                return (int) (Lazy.value >> 35);
            default:
                return 0;
        }
    }

    static double outer(int i, int mode, Object maybe) {
        // The cold paths are taken with operands already on the stack.
        return combine(
                i * 3L,
                i * 0.25,
                inner(i, mode),
                maybe == null ? -1f : maybe instanceof String s ? s.length() : 0.5f);
    }

    public static void main(String[] args) {
        for (int mode = 1; mode <= 3; mode++) {
            double sum = 0;
            for (int i = 0; i < N; i++) sum += outer(i, 0, "warm");
            show("hot", sum, effects);
            show("cold", outer(77, mode, mode == 2 ? null : mode == 3 ? 1 : "warm"), effects);
        }
    }
}
