// A collection clears a weak reference behind a loop's back, so the loop must read it on each turn.
// In early updates of JDK 25, Reference.get is a plain load of a field.
// library: full
// options: -Xmx64m
import static support.Report.*;

import java.lang.ref.WeakReference;

public class PolledReferences {
    static final int CALLS = 10_000, ENOUGH_TURNS = 2_000_000;

    static Object strong = new Object(), garbage;
    static WeakReference<Object> weak;

    static boolean isClearedWithin(WeakReference<Object> reference, int turns) {
        for (int i = 0; i < turns; i++) {
            if (reference.get() == null) return true;
            garbage = new byte[1_000];
        }
        return false;
    }

    public static void main(String[] args) throws InterruptedException {
        WeakReference<Object> held = new WeakReference<>(strong), empty = new WeakReference<>(null);
        for (int i = 0; i < CALLS; i++) isClearedWithin(i % 2 == 0 ? held : empty, 3);
        // Another thread makes the referent, so that no stale word on this stack refers to it.
        Thread maker = new Thread(() -> weak = new WeakReference<>(new Object()));
        maker.start();
        maker.join();
        show("cleared", isClearedWithin(weak, ENOUGH_TURNS));
    }
}
