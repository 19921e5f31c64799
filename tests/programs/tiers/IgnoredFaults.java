// Failed checks that compiled code catches itself reach the right handler, with the right locals.
// modes: -collect
import static support.Report.*;

public class IgnoredFaults {
    static final int[][] ROWS = {{1, 2, 3}, null, {0, 0, 0}, {4}, {5, 6, 7}};
    static final Object[] THINGS = {"text", 7, null};
    static int cleanups;

    static int plain(int i) {
        int progress = 0;
        try {
            int[] row = ROWS[i % ROWS.length];
            progress = row.length;
            progress += row[2];
            progress += 100 / row[0];
            progress += ((String) THINGS[i % THINGS.length]).length();
            return progress;
        } catch (NullPointerException ignored) {
            return progress + 1000;
        } catch (IndexOutOfBoundsException | ArithmeticException ignored) {
            return progress + 2000;
        } catch (ClassCastException used) {
            return progress + used.getClass().getName().length();
        }
    }

    static int element(int i) {
        return ROWS[i % ROWS.length][1];
    }

    static int guarded(int i) {
        try {
            return element(i);
        } finally {
            cleanups++;
        }
    }

    static int throughCallees(int i) {
        int sum = i & 7;
        try {
            sum += i % 2 == 0 ? element(i) : guarded(i);
        } catch (NullPointerException | ArrayIndexOutOfBoundsException ignored) {
            sum = -sum;
        }
        return sum;
    }

    static int untilTheEnd(int[] row) {
        int sum = 0;
        try {
            for (int i = 0; i < 5; i++) sum += row[i];
        } catch (ArrayIndexOutOfBoundsException ignored) {
            sum *= 3;
        }
        return sum;
    }

    /** The load is the same in every turn, but must not run ahead of its check. */
    static int repeated(int[] row, int index, int turns) {
        int sum = 0;
        try {
            for (int i = 0; i < turns; i++) sum += row[index] * i;
        } catch (ArrayIndexOutOfBoundsException ignored) {
            sum--;
        }
        return sum;
    }

    static int stored(Object[] array, Object value) {
        try {
            array[0] = (CharSequence) value;
            return 1;
        } catch (ClassCastException ignored) {
            return 2;
        } catch (ArrayStoreException ignored) {
            return 3;
        }
    }

    public static void main(String[] args) {
        Object[] values = {"text", 7, new StringBuilder()};
        long[] sums = new long[4];
        for (int i = 0; i < 12_000; i++) {
            sums[0] += plain(i);
            sums[1] += throughCallees(i);
            sums[2] += untilTheEnd(ROWS[i % 2 * 4]) + repeated(ROWS[0], i % 3 == 0 ? -1 : 1, i % 5);
            sums[3] += stored(new String[1], values[i % values.length]);
        }
        show("sums", sums[0], sums[1], sums[2], sums[3], cleanups);
    }
}
