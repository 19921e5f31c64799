// The first exception from an inlined callee: its trace, its message and the effects before it.
import static support.Report.*;

import module java.base;

public class LateException {
    static final int N = Integer.getInteger("iterations", 200_000);
    static int before, after, finallies;

    static int leaf(int[] array, int index, int divisor, Object text) {
        before++;
        int v = array[index];
        v /= divisor;
        v += ((String) text).length();
        if (v < 0) throw new IllegalArgumentException("negative " + v);
        after++;
        return v;
    }

    static int middle(int[] array, int index, int divisor, Object text) {
        try {
            return leaf(array, index, divisor, text) + 1;
        } finally {
            finallies++;
        }
    }

    static long loop(int[] array, int index, int divisor, Object text) {
        int[] good = {5, 60, 700, 8000};
        long sum = 0;
        for (int i = 0; i <= N; i++) {
            boolean last = i == N;
            try {
                sum +=
                        middle(
                                last ? array : good,
                                last ? index : i & 3,
                                last ? divisor : 3,
                                last ? text : "ok");
            } catch (RuntimeException e) {
                show("thrown", e.getClass().getName(), frames(e), i, sum, before, after, finallies);
                show("  message", e.getMessage());
            }
        }
        return sum;
    }

    public static void main(String[] args) {
        loop(new int[1], 1, 1, "");
        loop(null, 0, 1, "");
        loop(new int[1], 0, 0, "");
        loop(new int[1], 0, 1, 5);
        loop(new int[] {-9}, 0, 1, "");
    }
}
