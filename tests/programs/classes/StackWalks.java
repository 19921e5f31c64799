// StackWalker's options and batches, the depth of traces, and the stacks of other threads.
import static java.lang.StackWalker.Option.*;
import static support.Report.*;

import module java.base;

public class StackWalks {
    static <T> T at(int depth, Supplier<T> work) {
        return depth == 0 ? work.get() : at(depth - 1, work);
    }

    public static List<String> names(StackWalker walker) {
        return walker.walk(frames -> frames.map(f -> f.getClassName())
            .filter(name -> !name.startsWith("java.lang.invoke") && !name.contains("$$")).toList());
    }

    static void waitHere(CountDownLatch latch) {
        try {
            latch.await();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    static void traceOf(Thread.Builder builder) throws InterruptedException {
        CountDownLatch latch = new CountDownLatch(1);
        Thread thread = builder.start(() -> waitHere(latch));
        while (thread.getState() != Thread.State.WAITING) Thread.sleep(1);
        show("waiting", Stream.of(thread.getStackTrace()).map(f -> f.getMethodName()).toList());
        show("listed", Thread.getAllStackTraces().containsKey(thread));
        latch.countDown();
        thread.join();
        show("ended", thread.getStackTrace().length);
    }

    public static void main(String[] args) throws Exception {
        Method names = StackWalks.class.getMethod("names", StackWalker.class);
        for (StackWalker.Option option : StackWalker.Option.values()) {
            show(option.name(), names.invoke(null, StackWalker.getInstance(option)));
        }
        for (int depth = 0; depth < 70; depth++) {
            System.out.print(at(depth, () -> StackWalker.getInstance().walk(Stream::count)) + " ");
        }
        show("limit", at(1500, () -> new Throwable().getStackTrace().length));
        show("frame", StackWalker.getInstance(RETAIN_CLASS_REFERENCE).<Object>walk(frames -> frames
            .map(f -> f + " " + f.getMethodType() + " " + f.isNativeMethod()).toList()));
        attempt("escaped", () -> StackWalker.getInstance().walk(frames -> frames).count());
        attempt("no caller", () -> StackWalker.getInstance(RETAIN_CLASS_REFERENCE).getCallerClass());
        traceOf(Thread.ofPlatform());
        traceOf(Thread.ofVirtual());
        Thread.ofVirtual().start(() -> show("virtual", names(StackWalker.getInstance()))).join();
    }
}
