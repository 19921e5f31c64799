// options: -Xmx64m
// Weak, soft and phantom references, cleaners, and recovery from an exhausted heap.
import static support.Report.*;

import module java.base;

public class References {
    static Object strong = new Object();

    static void collectUntil(BooleanSupplier done) throws InterruptedException {
        for (int i = 0; i < 200 && !done.getAsBoolean(); i++) {
            System.gc();
            Thread.sleep(5);
        }
    }

    static Object cycle() {
        Object[] a = new Object[1];
        a[0] = new Object[] {a};
        return a;
    }

    static int exhaust() {
        List<long[]> hog = new ArrayList<>();
        while (true) hog.add(new long[1 << 17]);
    }

    public static void main(String[] args) throws Exception {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        WeakReference<Object> kept = new WeakReference<>(strong, queue),
                lost = new WeakReference<>(cycle(), queue);
        int hash = System.identityHashCode(strong);
        collectUntil(() -> lost.refersTo(null));
        show(
                "weak",
                kept.get() == strong,
                lost.get(),
                queue.remove(10000) == lost,
                queue.poll(),
                hash == System.identityHashCode(strong));
        PhantomReference<Object> phantom = new PhantomReference<>(cycle(), queue);
        collectUntil(() -> phantom.refersTo(null));
        show("phantom", phantom.get(), queue.remove(10000) == phantom);
        show("by hand", kept.enqueue(), kept.enqueue(), kept.get(), queue.poll() == kept);
        Map<Object, String> map = new WeakHashMap<>();
        map.put(strong, "kept");
        map.put(cycle(), "lost");
        collectUntil(() -> map.size() == 1);
        show("weak map", map.values());
        AtomicInteger cleaned = new AtomicInteger();
        Cleaner cleaner = Cleaner.create();
        Cleaner.Cleanable explicit = cleaner.register(strong, () -> cleaned.addAndGet(10));
        cleaner.register(cycle(), cleaned::incrementAndGet);
        collectUntil(() -> cleaned.get() > 0);
        explicit.clean();
        explicit.clean();
        show("cleaner", cleaned);
        SoftReference<byte[]> soft = new SoftReference<>(new byte[4 << 20]);
        attempt("exhausted", References::exhaust);
        show("soft cleared first", soft.get() == null);
        long total = 0;
        for (int i = 0; i < 300; i++) total += new byte[1 << 20].length;
        show("recovered", total, Runtime.getRuntime().maxMemory() <= 64 << 20);
    }
}
