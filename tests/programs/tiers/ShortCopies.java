// Copies on both sides of the length up to which compiled code makes them in line.
import static support.Report.*;

import module java.base;

public class ShortCopies {
    static final int ROUNDS = Integer.getInteger("iterations", 20_000), LENGTH = 48;

    static byte[] bytes = new byte[LENGTH];
    static long[] longs = new long[LENGTH];
    static final String[] OLD = new String[LENGTH];

    static long round(int from, int to, int count, int seed) {
        bytes[from] = (byte) seed;
        longs[from] = seed * 0x1_0000_0001L;
        long before = bytes[to] + longs[to];
        System.arraycopy(bytes, from, bytes, to, count);
        System.arraycopy(longs, from, longs, to, count);
        return before * 31 + bytes[to] + longs[to];
    }

    static void refresh(int to, int count, int seed) {
        String[] young = new String[count];
        Arrays.fill(young, "text " + seed);
        System.arraycopy(young, 0, OLD, to, count);
    }

    static int cloned(byte[] original, int seed) {
        if (original.length == 0) return original.clone() == original ? 1 : 0;
        original[0] = (byte) seed;
        byte[] copy = original.clone();
        original[0]++;
        return Arrays.hashCode(copy) * 31 + original[0];
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        long sum = 0;
        for (int i = 0; i < ROUNDS; i++) {
            int from = random.nextInt(12), to = random.nextInt(12), count = random.nextInt(37);
            sum = sum * 31 + round(from, to, count, i) + Arrays.hashCode(bytes) + Arrays.hashCode(longs);
            refresh(to, count % 10, i);
            sum += Arrays.hashCode(OLD.clone()) + cloned(Arrays.copyOf(bytes, count), i);
        }
        show("sum", sum);
        for (int count : new int[] {-1, LENGTH - 4, Integer.MAX_VALUE}) {
            try {
                round(5, 1, count, 0);
            } catch (ArrayIndexOutOfBoundsException e) {
                show("refused", count, Arrays.hashCode(bytes));
            }
        }
    }
}
