// Boxes that compiled code never makes are the right objects when it is left.
import static support.Report.*;

import module java.base;

public class RemovedBoxes {
    static final int N = Integer.getInteger("iterations", 100_000);

    static String describe(Integer small, Integer same, Long wide, int number) {
        return small + " " + (small == same) + " " + (small == Integer.valueOf(number)) + " " + wide
                + " " + (wide == Long.valueOf(number));
    }

    static Object late(int number, boolean leaves) {
        Integer small = number, same = small;
        Long wide = (long) number;
        int sum = small + wide.intValue();
        return leaves ? describe(small, same, wide, number) : sum == 7 ? "odd" : null;
    }

    static String total(long first, int turns, int leaveAt) {
        Long start = first, sum = start;
        for (int i = 0; i < turns; i++) {
            if (i == leaveAt) return sum + " " + (sum == start);
            if (i % 3 == 2) sum += i;
        }
        return sum < 0 ? "negative" : null;
    }

    static long optional(int number) {
        return Optional.of(number).map(x -> x * 3L).filter(x -> x % 2 == 0).orElse(-1L);
    }

    static int wrongCast(int number, boolean isLong) {
        Object box = isLong ? (Object) (long) number : (Object) number;
        return (Integer) box;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = -N; i < N; i++) {
            late(i % 300, false);
            total(i % 300 + 300, 6, -1);
            sum = sum * 31 + optional(i % 300) + wrongCast(i % 300, false);
        }
        show("sum", sum);
        for (int number : new int[] {0, -128, -129, 127, 128, 1 << 20}) show("late", late(number, true));
        show("carried", total(1000, 6, 1), total(1000, 6, 4), total(-1L << 40, 6, 5));
        try {
            wrongCast(5, true);
        } catch (ClassCastException e) {
            show("cast", e.getMessage());
        }
    }
}
