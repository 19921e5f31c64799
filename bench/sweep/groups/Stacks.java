import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.function.IntSupplier;
import java.util.function.ToIntFunction;

/** Exceptions, and all else that walks the stack. */
public class Stacks {
    static final int DEPTH = 30;
    static final StackWalker WALKER = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    static final class Signal extends RuntimeException {
        Signal() { super(null, null, false, false); }
    }

    public static void main(String[] args) throws Exception {
        Sweep.row("throw without a trace", 200, catching(() -> { throw new Signal(); }, _ -> 1));
        Sweep.row("throw with a trace", 200, catching(Stacks::fail, _ -> 1));
        Sweep.row("make with a trace", 200, repeating(() -> new Exception("made").getMessage().length()));
        Sweep.row("getStackTrace", 100, catching(Stacks::fail, thrown -> thrown.getStackTrace().length));
        Sweep.row("printStackTrace", 30, catching(Stacks::fail, thrown -> {
            var text = new StringWriter();
            thrown.printStackTrace(new PrintWriter(text));
            return text.getBuffer().length();
        }));
        Sweep.row("StackWalker", 100, repeating(() -> WALKER.walk(frames -> (int) frames.count())));
        Sweep.row("caller class", 500, repeating(() -> WALKER.getCallerClass().getModifiers()));
        Sweep.row("implicit exceptions", 1000, size -> {
            int[][] rows = {new int[4], null, new int[1], new int[8]};
            return () -> {
                long sum = 0;
                for (int i = 0; i < size; i++) {
                    try {
                        sum += rows[i % rows.length][2];
                    } catch (NullPointerException | ArrayIndexOutOfBoundsException expected) {
                        sum++;
                    }
                }
                return sum;
            };
        });
        Sweep.row("stack overflow", 1, size -> () -> {
            long overflows = 0;
            for (int i = 0; i < size; i++) {
                try {
                    descend(Integer.MAX_VALUE, () -> 0);
                } catch (StackOverflowError expected) {
                    overflows++;
                }
            }
            return overflows;
        });
    }

    static int fail() {
        throw new IllegalStateException("failed");
    }

    static int descend(int depth, IntSupplier last) {
        return depth == 0 ? last.getAsInt() : descend(depth - 1, last) ^ depth;
    }

    static Sweep.Setup repeating(IntSupplier action) {
        return size -> () -> descend(DEPTH, () -> {
            int sum = 0;
            for (int i = 0; i < size; i++) sum += action.getAsInt() > 0 ? 1 : 0;
            return sum;
        });
    }

    static Sweep.Setup catching(IntSupplier thrower, ToIntFunction<Throwable> handler) {
        return size -> () -> {
            long sum = 0;
            for (int i = 0; i < size; i++) {
                try {
                    descend(DEPTH, thrower);
                } catch (RuntimeException thrown) {
                    sum += handler.applyAsInt(thrown) > 0 ? 1 : 0;
                }
            }
            return sum;
        };
    }
}
