// Calls with many receivers, of which other ones are common after the code is compiled.
import static support.Report.*;

import module java.base;

public class ManyReceivers {
    static final int N = Integer.getInteger("iterations", 200_000);

    static class Plain {
        Object copy() throws CloneNotSupportedException {
            return clone();
        }
    }

    static class Copyable extends Plain implements Cloneable {}

    static final IntUnaryOperator[] STEPS = {
        x -> x + 1, x -> x * 3, x -> x ^ 0x55, x -> -x, x -> 1000 / (x & 1023), null,
    };

    static int shared(IntUnaryOperator step, int x) {
        return step.applyAsInt(x);
    }

    static long mostly(int common, int kinds) {
        long sum = 0;
        for (int i = 0; i < N; i++) {
            try {
                sum = sum * 31 + shared(STEPS[i % 64 < 8 ? i % kinds : common + i % 2], i);
            } catch (ArithmeticException | NullPointerException e) {
                sum += e.getClass().getName().length();
            }
        }
        return sum;
    }

    // An identity hash is the same before, while and after its object is locked.
    static int unsteadyHashes() {
        Object[] keys = {new Plain(), "text", 17, new int[0], new Plain()};
        int unsteady = System.identityHashCode(null);
        for (int i = 0; i < N; i++) {
            if (i % 100 == 0) keys[0] = new Plain();
            Object key = keys[i % keys.length];
            int before = key.hashCode(), identity = System.identityHashCode(key);
            synchronized (keys[i % 1000 == 0 ? 0 : 1]) {
                if (key.hashCode() != before || System.identityHashCode(key) != identity) unsteady++;
            }
            if (key instanceof Plain && before != identity) unsteady++;
            unsteady += System.identityHashCode(i % 2 == 0 ? null : key) == identity * (i % 2) ? 0 : 1;
        }
        return unsteady;
    }

    static String nativeFrames(Plain last) {
        Plain[] originals = new Plain[N];
        Arrays.fill(originals, new Copyable());
        originals[N - 1] = last;
        try {
            for (Plain original : originals) original.copy();
            return "none";
        } catch (CloneNotSupportedException e) {
            return Stream.of(e.getStackTrace()).map(StackTraceElement::getMethodName).toList().toString();
        }
    }

    public static void main(String[] args) {
        show("first pair", mostly(0, 4), mostly(0, 4));
        show("second pair", mostly(2, 4));
        show("with exceptions", mostly(3, 5), mostly(1, 6));
        show("unsteady hashes", unsteadyHashes());
        show("native frames", nativeFrames(new Copyable()), nativeFrames(new Plain()));
    }
}
