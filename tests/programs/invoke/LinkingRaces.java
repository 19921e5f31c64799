import static support.Report.*;

import java.lang.ref.WeakReference;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;

/** Threads that link a call site at once all get the same one, and it goes with its loader. */
public class LinkingRaces {
    public record Sites(int number) implements Supplier<Object> {
        public Sites() { this(1); }

        public Object get() {
            Runnable stateless = () -> {};
            Object value = this;
            return List.of(stateless, switch (value) { case Sites sites -> "of " + sites; default -> ""; }, hashCode());
        }
    }

    static class Fresh extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    static byte[] bytesOf(String name) throws Exception {
        return LinkingRaces.class.getResourceAsStream(name + ".class").readAllBytes();
    }

    static WeakReference<?> race(Set<Integer> counts) throws Exception {
        Fresh loader = new Fresh();
        loader.define(bytesOf("LinkingRaces"));
        Supplier<?> sites = (Supplier<?>) loader.define(bytesOf("LinkingRaces$Sites")).getConstructor().newInstance();
        Set<Object> results = ConcurrentHashMap.newKeySet();
        Phaser start = new Phaser(4);
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 4; i++)
            threads.add((i % 2 == 0 ? Thread.ofPlatform() : Thread.ofVirtual()).start(() -> {
                start.arriveAndAwaitAdvance();
                results.add(sites.get());
            }));
        for (Thread thread : threads) thread.join();
        counts.add(results.size());
        return new WeakReference<>(loader);
    }

    public static void main(String[] args) throws Exception {
        Set<Integer> counts = new TreeSet<>();
        WeakReference<?> first = race(counts);
        for (int i = 0; i < 50; i++) race(counts);
        show("distinct results", counts);
        for (int i = 0; i < 10 && first.get() != null; i++) System.gc();
        show("unloaded", first.get() == null);
    }
}
