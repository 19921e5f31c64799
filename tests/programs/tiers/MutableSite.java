// A call site and a switch point change under a loop that has folded them to constants.
import static support.Report.*;

import module java.base;

public class MutableSite {
    static final int N = Integer.getInteger("iterations", 100_000);
    static final MethodType TYPE = MethodType.methodType(long.class, int.class);
    static final MutableCallSite SITE = new MutableCallSite(find("twice"));
    static final SwitchPoint POINT = new SwitchPoint();
    static final MethodHandle CALL = SITE.dynamicInvoker(),
            GUARDED = POINT.guardWithTest(find("twice"), find("negate"));

    static long twice(int i) {
        return 2L * i;
    }

    static long negate(int i) {
        return -i;
    }

    static long once(int i) {
        SITE.setTarget(find("twice"));
        return 1L << 50;
    }

    static MethodHandle find(String name) {
        try {
            return MethodHandles.lookup().findStatic(MutableSite.class, name, TYPE);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static long run(int changeAt, Runnable change) throws Throwable {
        long sum = 0;
        for (int i = 0; i < N; i++) {
            if (i == changeAt) change.run();
            sum += (long) CALL.invokeExact(i) * 3 + (long) GUARDED.invokeExact(i);
        }
        return sum;
    }

    public static void main(String[] args) throws Throwable {
        show("stable", run(-1, null));
        show("retargeted", run(N - 5, () -> SITE.setTarget(find("negate"))));
        show(
                "invalidated",
                run(N - 7, () -> SwitchPoint.invalidateAll(new SwitchPoint[] {POINT})),
                POINT.hasBeenInvalidated());
        show("retargets itself", run(N / 2, () -> SITE.setTarget(find("once"))));
        attemptKind(
                "wrong type",
                () -> {
                    SITE.setTarget(MethodHandles.constant(int.class, 1));
                    return 0;
                });
    }
}
