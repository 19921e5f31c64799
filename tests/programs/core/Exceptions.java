// Handler search, finally, try-with-resources, monitor release on unwinding, stack overflow.
import static support.Report.*;

import module java.base;

public class Exceptions {
    record Resource(String name, boolean fails) implements AutoCloseable {
        public void close() {
            show("close", name);
            if (fails) throw new IllegalStateException(name);
        }
    }

    static int depth, unwound;

    static int overridden() {
        try {
            throw new Error();
        } finally {
            return 2;
        }
    }

    static long saved() {
        long v = 1;
        try {
            return v;
        } finally {
            v = 5;
        }
    }

    static void recurse() {
        depth++;
        try {
            recurse();
        } finally {
            unwound++;
        }
    }

    static synchronized void locked(Object inner) {
        synchronized (inner) {
            throw new UnsupportedOperationException("locked");
        }
    }

    static String classify(Throwable thrown) {
        try {
            try {
                throw thrown;
            } catch (FileNotFoundException | ArithmeticException e) {
                return "multi";
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } finally {
                show("finally", thrown == null);
            }
        } catch (RuntimeException e) {
            return e.getClass().getSimpleName();
        } catch (Throwable e) {
            return "outer";
        }
    }

    public static void main(String[] args) {
        show("returns", overridden(), saved());
        for (Throwable e :
                new Throwable[] {
                    new FileNotFoundException(),
                    new EOFException(),
                    new ArithmeticException(),
                    new AssertionError(),
                    null
                }) show("caught", classify(e));
        for (int i = 0; i < 4; i++) {
            try {
                if (i == 1) continue;
                if (i == 2) break;
                show("body", i);
            } finally {
                show("leaving", i);
            }
        }
        try (Resource a = new Resource("a", true);
                Resource none = null;
                Resource b = new Resource("b", true)) {
            throw new IOException("body", new Error("root"));
        } catch (IOException e) {
            show("suppressed", e, e.getCause(), Arrays.toString(e.getSuppressed()));
        }
        Object inner = new Object();
        try {
            locked(inner);
        } catch (RuntimeException e) {
            show("released", e, Thread.holdsLock(inner), Thread.holdsLock(Exceptions.class));
        }
        for (int round = 0; round < 2; round++) {
            depth = unwound = 0;
            try {
                recurse();
            } catch (StackOverflowError e) {
                show("overflow", e.getMessage(), depth > 1000, depth == unwound);
            }
        }
    }
}
