// Small arrays with variable indexes: fresh in each turn, safe in a collection, whole after a trap.
import static support.Report.*;

import module java.base;

public class StackArrays {
    static final int N = Integer.getInteger("iterations", 100_000);
    static Object kept;

    static long work(int i, int rare) {
        long sum = 0;
        String[] names = new String[4];
        for (int turn = 0; turn < 3; turn++) {
            int[] counts = new int[8];
            byte[] flags = new byte[5];
            counts[i + turn & 7] += i;
            flags[i % 5] = (byte) i;
            names[i + turn & 3] = Integer.toString(i + turn);
            if (i % 20_000 == 0) System.gc();
            if (i == rare) {
                kept = counts;
                show("trap", Arrays.toString(counts), Arrays.toString(flags), Arrays.asList(names));
            }
            sum = sum * 31 + counts[i & 7] + flags[i % 5] + names[i & 3].hashCode();
        }
        return sum;
    }

    static int outOfRange(int i, int index) {
        long[] values = new long[3];
        values[i % 3] = i;
        try {
            return (int) values[index];
        } catch (ArrayIndexOutOfBoundsException e) {
            return (int) -values[i % 3];
        }
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < N; i++) sum = sum * 31 + work(i, N - 3) + outOfRange(i, i == N - 2 ? 3 : 1);
        show("sum", sum, Arrays.toString((int[]) kept));
    }
}
