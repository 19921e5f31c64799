// options: -Xmx48m
import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;

/** Soft, weak and phantom references under pressure. A few may linger: "most" means 99 in 100. */
public class References {
    static final int COUNT = 10_000;
    static Object held;

    public static void main(String[] args) throws Exception {
        softCache();
        softBeforeOutOfMemory();
        queued("weak", WeakReference::new);
        queued("phantom", PhantomReference::new);
        weakByAllocationAlone();
        cleaner();
    }

    static void softCache() {
        List<SoftReference<int[]>> cache = new ArrayList<>();
        for (int i = 0; i < 2_000; i++) {
            int[] entry = new int[25_000];
            entry[24_999] = i;
            cache.add(new SoftReference<>(entry));
        }
        boolean intact = true;
        for (int i = 0; i < cache.size(); i++) {
            int[] entry = cache.get(i).get();
            intact &= entry == null || entry[24_999] == i;
        }
        System.out.println("200 MB went through a soft cache, what is left is intact: " + intact);
    }

    static void softBeforeOutOfMemory() {
        List<SoftReference<byte[]>> soft = new ArrayList<>();
        for (int i = 0; i < COUNT; i++) soft.add(new SoftReference<>(new byte[100]));
        try {
            while (true) held = new Object[] {held, new byte[50_000]};
        } catch (OutOfMemoryError e) {
            held = null;
        }
        System.out.println("most soft cleared before OutOfMemoryError: " + mostCleared(soft));
    }

    static void queued(
            String kind, BiFunction<Object, ReferenceQueue<Object>, Reference<Object>> make)
            throws Exception {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Set<Reference<?>> doomed = new HashSet<>();
        Map<Reference<Object>, Object> kept = new HashMap<>();
        for (int i = 0; i < COUNT; i++) {
            Object strong = new int[8];
            kept.put(make.apply(strong, queue), strong);
            doomed.add(make.apply(new int[8], queue));
        }
        boolean once = true;
        for (int tries = 0; tries < 20 && doomed.size() > COUNT / 100; tries++) {
            System.gc();
            for (Reference<?> r; (r = queue.remove(50)) != null; )
                once &= doomed.remove(r) && r.refersTo(null);
        }
        System.out.println(
                kind
                        + ": most queued "
                        + (doomed.size() <= COUNT / 100)
                        + ", cleared and only once "
                        + once
                        + ", reachable ones kept "
                        + kept.entrySet().stream()
                                .allMatch(e -> e.getKey().refersTo(e.getValue())));
    }

    static void weakByAllocationAlone() {
        List<WeakReference<Object>> weak = new ArrayList<>();
        for (int i = 0; i < 2_000; i++) weak.add(new WeakReference<>(new byte[100_000]));
        System.out.println(
                "weak cleared without System.gc: " + weak.stream().anyMatch(r -> r.refersTo(null)));
    }

    static void cleaner() throws Exception {
        Cleaner cleaner = Cleaner.create();
        CountDownLatch most = new CountDownLatch(COUNT - COUNT / 100);
        for (int i = 0; i < COUNT; i++) cleaner.register(new Object(), most::countDown);
        for (int tries = 0; tries < 50 && !most.await(100, TimeUnit.MILLISECONDS); tries++)
            System.gc();
        System.out.println("most cleaners ran: " + (most.getCount() == 0));
    }

    static boolean mostCleared(List<? extends Reference<?>> all) {
        return all.stream().filter(r -> !r.refersTo(null)).count() <= all.size() / 100;
    }
}
