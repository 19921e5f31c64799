import static support.Report.*;

import java.lang.reflect.Array;
import java.util.Arrays;

/** java.lang.reflect.Array and System.arraycopy, with every pair of types and each error. */
public class ArrayReflection {
    static final Object[] ARRAYS = {
        new boolean[] {true}, new byte[] {-2}, new char[] {'\uffff'}, new short[] {-3},
        new int[] {16777217}, new long[] {Long.MAX_VALUE}, new float[] {1.5f}, new double[] {2.5},
        new String[] {"s"}, new Object[] {1}, new int[1][], "no array", null,
    };
    static final Object[] VALUES = {true, (byte) -1, 'c', (short) -2, -3, -4L, 5.5f, 6.5, "t", null};

    static String text(Object value) {
        return Arrays.deepToString(new Object[] {value});
    }

    static void elements(Object array) {
        attempt("length", () -> Array.getLength(array));
        for (int index : new int[] {0, 1, -1}) {
            attempt("get", () -> text(Array.get(array, index)));
            attempt("getInt", () -> Array.getInt(array, index));
        }
        attempt("getBoolean", () -> Array.getBoolean(array, 0));
        attempt("getByte", () -> Array.getByte(array, 0));
        attempt("getChar", () -> (int) Array.getChar(array, 0));
        attempt("getShort", () -> Array.getShort(array, 0));
        attempt("getLong", () -> Array.getLong(array, 0));
        attempt("getFloat", () -> Array.getFloat(array, 0));
        attempt("getDouble", () -> Array.getDouble(array, 0));
        for (Object value : VALUES) {
            attempt("set", () -> { Array.set(array, 0, value); return text(array); });
            attempt("set beyond", () -> { Array.set(array, 1, value); return text(array); });
        }
        attempt("setBoolean", () -> { Array.setBoolean(array, 0, false); return text(array); });
        attempt("setByte", () -> { Array.setByte(array, 0, (byte) -7); return text(array); });
        attempt("setChar", () -> { Array.setChar(array, 0, 'x'); return text(array); });
        attempt("setShort", () -> { Array.setShort(array, 0, (short) -8); return text(array); });
        attempt("setInt", () -> { Array.setInt(array, 0, -9); return text(array); });
        attempt("setLong", () -> { Array.setLong(array, 0, 1L << 40); return text(array); });
        attempt("setFloat", () -> { Array.setFloat(array, 0, .25f); return text(array); });
        attempt("setDouble", () -> { Array.setDouble(array, 0, .125); return text(array); });
    }

    static void creation() {
        Class<?> deepest = Array.newInstance(int.class, new int[255]).getClass();
        for (Class<?> type : new Class<?>[] {int.class, void.class, String[].class, deepest, null}) {
            attempt("new", () -> text(Array.newInstance(type, 2)));
            attempt("negative", () -> Array.newInstance(type, -2));
            attempt("multi", () -> text(Array.newInstance(type, 2, 1, 0)));
            attempt("negative inside", () -> Array.newInstance(type, 0, -1));
            attempt("no dimensions", () -> Array.newInstance(type));
            attempt("too many", () -> Array.newInstance(type, new int[256]));
        }
    }

    static void copy(Object source, int from, Object target, int to, int length) {
        attempt("copy", () -> { System.arraycopy(source, from, target, to, length); return "done"; });
        show("target", text(target));
    }

    static void copying() {
        for (Object source : ARRAYS) for (Object target : ARRAYS) copy(source, 0, target, 0, 1);
        int[] bounds = {-1, 0, 3, Integer.MAX_VALUE};
        for (int from : bounds) for (int to : bounds) for (int length : bounds) {
            copy(new long[3], from, new long[4], to, length);
            copy(new String[4], from, new Object[3], to, length);
        }
        copy(new Object[] {"a", null, 1, "b"}, 0, new String[4], 0, 4);
        copy(new Integer[] {null, 1}, 0, new String[2], 0, 2);
        for (int length = 0; length < 12; length++) for (int to = 0; to < 11; to++) {
            Integer[] numbers = new Integer[22];
            Arrays.setAll(numbers, i -> i);
            System.arraycopy(numbers, 5, numbers, to, length);
            show("overlap", Arrays.hashCode(numbers));
        }
    }

    public static void main(String[] args) {
        for (Object array : ARRAYS) elements(array);
        creation();
        copying();
    }
}
