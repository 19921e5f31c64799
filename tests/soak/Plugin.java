import java.lang.invoke.*;
import java.util.*;
import java.util.function.*;

/** Loaded anew for each round. It gets hot, and then breaks what its compiled code assumes. */
public class Plugin implements ToLongFunction<IntUnaryOperator> {
    record Pair(int first, int second) {}

    static class Shape {
        int weigh(int i) { return i & 7; }
    }

    static class Late extends Shape {
        int weigh(int i) { return i & 3; }
    }

    static int step(Shape shape, int i, int divisor) {
        try {
            return shape.weigh(i) + new Pair(i, divisor).first() / divisor;
        } catch (ArithmeticException e) {
            return e.getStackTrace().length > 0 ? 1 : 0;
        }
    }

    static long spin(Shape shape, int turns, int divisor) {
        long sum = 0;
        for (int i = 0; i < turns; i++) sum += step(shape, i, divisor);
        return sum;
    }

    static long throughHandle() {
        try {
            MethodType type = MethodType.methodType(long.class, Shape.class, int.class, int.class);
            return (long) MethodHandles.lookup().findStatic(Plugin.class, "spin", type).invoke(new Late(), 9, 2);
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    public long applyAsLong(IntUnaryOperator callback) {
        long sum = spin(new Shape(), 30_000, 3) + spin(new Late(), 100, 5) + spin(new Shape(), 3, 0);
        Map<Pair, Supplier<String>> texts = new HashMap<>();
        for (int i = 0; i < 20; i++) {
            Pair pair = new Pair(i, callback.applyAsInt(i));
            texts.put(pair, () -> "pair " + pair);
        }
        for (Supplier<String> text : texts.values()) sum += text.get().length();
        return sum + throughHandle();
    }
}
