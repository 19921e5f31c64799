// Line numbers in traces, StackWalker, and the frames that stay hidden.
import static support.Report.*;

import module java.base;

public class StackTraces {
    static class Built {
        static final Throwable STATIC = new Throwable();
        final Throwable field = new Custom();
    }

    static class Custom extends RuntimeException {
        Custom() {
            super("custom");
        }
    }

    static class Caller {
        static Class<?> who() {
            return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                    .getCallerClass();
        }
    }

    static Throwable deep(int n) {
        return n == 0 ? new Throwable() : deep(n - 1);
    }

    static void fail() {
        throw new IllegalStateException("inner");
    }

    static void wrap() {
        try {
            fail();
        } catch (IllegalStateException e) {
            RuntimeException outer = new RuntimeException("outer", e);
            outer.addSuppressed(new Custom());
            throw outer;
        }
    }

    public static List<String> walk() {
        return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(
                        s ->
                                s.map(
                                                f ->
                                                        f.getMethodName()
                                                                + f.getDescriptor()
                                                                + ":"
                                                                + f.getLineNumber()
                                                                + "@"
                                                                + f.getByteCodeIndex())
                                        .toList());
    }

    static long count(int n) {
        return n == 0 ? StackWalker.getInstance().walk(Stream::count) : count(n - 1);
    }

    public static void main(String[] args) throws Throwable {
        try {
            wrap();
        } catch (RuntimeException e) {
            e.printStackTrace(System.out);
        }
        show("initialisers", frames(Built.STATIC), frames(new Built().field));
        Throwable refilled = deep(2);
        show("recursion", frames(refilled), frames(refilled.fillInStackTrace()));
        show("not writable", new Throwable("", null, false, false) {}.getStackTrace().length);
        Supplier<List<String>> reference = StackTraces::walk;
        show("direct", walk());
        show("method reference", reference.get());
        show("reflection", StackTraces.class.getMethod("walk").invoke(null));
        show(
                "handle",
                MethodHandles.lookup()
                        .findStatic(StackTraces.class, "walk", MethodType.methodType(List.class))
                        .invoke());
        show("walker", Caller.who(), count(300));
        try {
            Objects.requireNonNull(null);
        } catch (NullPointerException e) {
            StackTraceElement top = e.getStackTrace()[0];
            show(
                    "library frame",
                    top.getModuleName(),
                    top.getClassName(),
                    top.getMethodName(),
                    top.isNativeMethod());
        }
        show("own thread", List.of(Thread.currentThread().getStackTrace()).getLast());
    }
}
