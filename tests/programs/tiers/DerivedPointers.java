// Arrays that only a compiled loop refers to survive collections, although the C compiler would
// like to keep just one pointer and the distances from it to the other arrays.
import static support.Report.*;

import java.util.Arrays;

public class DerivedPointers {
    static final int CALLS = 10_000, LENGTH = 40, FAR = 1_000_000;

    static int[] first, second, third, fourth;
    static int collections;
    static Object kept;

    static int[] filled(int value) {
        int[] array = new int[LENGTH];
        Arrays.fill(array, value);
        return array;
    }

    static void refill() {
        first = filled(1);
        second = filled(2);
        third = filled(3);
        fourth = filled(4);
    }

    /** Frees whatever is not seen to be in use, and overwrites it. */
    static void collect() {
        collections--;
        System.gc();
        Object[] litter = new Object[20_000];
        for (int i = 0; i < litter.length; i++) litter[i] = filled(-1_000);
        kept = litter;
    }

    /** The loop has no check left in it, whose frame state would keep the arrays alive. */
    static long sum(int start, int shift) {
        int[] a = first, b = second, c = third, d = fourth;
        first = second = third = fourth = null;
        long sum = 0;
        for (int i = start, end = start + LENGTH; i < end; i++) {
            if (collections > 0) collect();
            sum += (long) a[i + shift] * i + b[i + shift] * c[i + shift] + d[i + shift];
        }
        return sum;
    }

    public static void main(String[] args) throws InterruptedException {
        for (int i = 0; i < CALLS; i++) {
            refill();
            collections = i == 0 ? 2 : 0;
            sum(FAR, -FAR);
        }
        // Another thread makes the arrays, so that no stale word on this stack refers to them.
        Thread maker = new Thread(DerivedPointers::refill);
        maker.start();
        maker.join();
        collections = 2;
        show("sum", sum(FAR, -FAR));
    }
}
