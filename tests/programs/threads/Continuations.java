// options: --add-exports java.base/jdk.internal.vm=ALL-UNNAMED -esa
// javac: --add-exports java.base/jdk.internal.vm=ALL-UNNAMED
// modes: +collect
import static support.Report.*;

import jdk.internal.vm.Continuation;
import jdk.internal.vm.ContinuationScope;

/** The continuations under virtual threads, used directly: nested, moved, pinned and throwing. */
public class Continuations {
    static final ContinuationScope OUTER = new ContinuationScope("outer"), INNER = new ContinuationScope("inner");

    public static void main(String[] args) throws Exception {
        Continuation outer = new Continuation(OUTER, () -> {
            Continuation inner = new Continuation(INNER, () -> {
                StringBuilder visited = new StringBuilder();
                for (int i = 0; i < 4; i++) {
                    show("inner", visited.append(Thread.currentThread().getName()).append(' '));
                    Continuation.yield(i % 2 == 0 ? OUTER : INNER);
                }
            });
            while (!inner.isDone()) {
                inner.run();
                show("outer", inner.isDone());
            }
        });
        for (int i = 0; !outer.isDone(); i++) {
            Thread runner = new Thread(outer::run, "runner" + i);
            runner.start();
            runner.join();
            System.gc();
        }
        attempt("run again", () -> {
            outer.run();
            return null;
        });

        new Continuation(OUTER, () -> {
            Continuation.pin();
            attempt("yield while pinned", () -> Continuation.yield(OUTER));
            Continuation.unpin();
            attempt("unpin again", () -> {
                Continuation.unpin();
                return null;
            });
        }).run();

        Continuation failing = new Continuation(OUTER, () -> {
            synchronized (OUTER) {
                throw new ArithmeticException("from inside");
            }
        });
        attempt("throwing", () -> {
            synchronized (OUTER) {
                failing.run();
            }
            return null;
        });
        show("done", failing.isDone());
    }
}
