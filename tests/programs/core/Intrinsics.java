// The library methods that the VM computes itself, on the values where C and Java could differ.
import static support.Report.*;

import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Objects;

public class Intrinsics {
    static final long[] INTEGERS = {0, 1, -1, 255, Integer.MIN_VALUE, Integer.MAX_VALUE, Long.MIN_VALUE, Long.MAX_VALUE};
    static final double[] REALS = {0, -0.0, 1, -1, 0.5, -2.5, 1e300, Double.NaN, 1 / 0.0, -1 / 0.0};

    public static void main(String[] args) {
        for (long wide : INTEGERS) {
            int narrow = (int) wide;
            show("int", Math.abs(narrow), Math.min(narrow, 1), Math.max(narrow, 1), Integer.bitCount(narrow),
                Integer.numberOfLeadingZeros(narrow), Integer.numberOfTrailingZeros(narrow), Integer.reverseBytes(narrow));
            show("long", Math.abs(wide), Math.min(wide, 1), Math.max(wide, 1), Long.bitCount(wide),
                Long.numberOfLeadingZeros(wide), Long.numberOfTrailingZeros(wide), Long.reverseBytes(wide),
                Math.multiplyHigh(wide, -3), Math.unsignedMultiplyHigh(wide, -3));
        }
        for (double x : REALS) {
            // As floats, since the last bit of these functions is left open.
            show("real", Math.abs(x), Math.floor(x), Math.ceil(x), Math.rint(x), Math.sqrt(x), x % 2, 7 % x,
                Math.fma(x, 0.1, -0.1), Math.fma((float) x, 0.1f, -0.1f), (float) Math.sin(x), (float) Math.cos(x),
                (float) Math.tan(x), (float) Math.exp(x), (float) Math.log(x));
            for (double y : REALS) show("pow", x, y, (float) Math.pow(x, y));
        }
        for (int index : new int[] {-1, 0, 2, 3, Integer.MIN_VALUE}) {
            attempt("latin", () -> "aéc".charAt(index));
            attempt("wide", () -> "a€c".charAt(index));
            attempt("index", () -> Objects.checkIndex(index, 3));
            attempt("copy", () -> {
                long[] numbers = {1, 2, 3, 4};
                System.arraycopy(numbers, 0, numbers, index, 2);
                return Arrays.toString(numbers);
            });
        }
        Class<?>[] classes = {int.class, Object.class, Runnable.class, Runnable[].class, Thread[].class, Thread.class, null};
        for (Class<?> cls : classes) {
            attemptKind("superclass", () -> cls.getSuperclass());
            for (Class<?> other : classes) attemptKind("assignable", () -> cls.isAssignableFrom(other));
        }
        for (Object value : new Object[] {classes, new byte[3], "text", null}) {
            attemptKind("length", () -> Array.getLength(value));
            show("refers", new WeakReference<>(value).refersTo(value), new WeakReference<>(value).refersTo(classes));
        }
        attempt("cast", () -> Integer.class.cast("text"));
        attemptKind("required", () -> Objects.requireNonNull(null));
        show("equal", "nine char".equals("nine chat"), "nine char".equals(new String("nine char".toCharArray())));
    }
}
