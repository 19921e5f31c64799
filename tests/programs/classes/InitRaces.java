import java.io.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

/** Threads race to load and initialise the same classes, afresh in each round. */
public class InitRaces {
    public static final AtomicInteger RUNS = new AtomicInteger();

    public static class RacedBase {
        static int base;

        static {
            RUNS.incrementAndGet();
            Thread.yield();
            base = 1;
        }
    }

    public static class RacedSlow extends RacedBase {
        static int value;
        final int seen = value;

        static int get() {
            return value;
        }

        static {
            RUNS.incrementAndGet();
            // The initialising thread may use the class, even in hot code; the others must still
            // wait.
            for (int i = 0; i < 2_000; i++) RacedUser.read(i);
            value = base + 41;
        }
    }

    public static class RacedFailing {
        static int value;

        static {
            RUNS.incrementAndGet();
            Thread.yield();
            if (value == 0) throw new IllegalStateException();
        }
    }

    public record RacedUser(int way) implements Callable<String> {
        static int read(int way) {
            return way % 3 == 0
                    ? RacedSlow.value
                    : way % 3 == 1 ? RacedSlow.get() : new RacedSlow().seen;
        }

        public String call() {
            int value = read(way);
            try {
                return "no error " + RacedFailing.value;
            } catch (LinkageError e) {
                return value + " " + e.getClass().getSimpleName();
            }
        }
    }

    static class Fresh extends ClassLoader {
        static {
            registerAsParallelCapable();
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith("InitRaces$Raced")) return super.loadClass(name, resolve);
            synchronized (getClassLoadingLock(name)) {
                Class<?> loaded = findLoadedClass(name);
                if (loaded != null) return loaded;
                try (InputStream in = InitRaces.class.getResourceAsStream(name + ".class")) {
                    byte[] bytes = in.readAllBytes();
                    return defineClass(name, bytes, 0, bytes.length);
                } catch (IOException e) {
                    throw new ClassNotFoundException(name, e);
                }
            }
        }
    }

    public static void main(String[] args) throws Exception {
        int threads = 6;
        Map<String, Integer> outcomes = new TreeMap<>();
        CyclicBarrier start = new CyclicBarrier(threads);
        try (ExecutorService pool = Executors.newFixedThreadPool(threads)) {
            for (int round = 0; round < 100; round++) {
                ClassLoader loader = new Fresh();
                List<Callable<Object>> tasks = new ArrayList<>();
                for (int i = 0; i < threads; i++) {
                    int way = i;
                    tasks.add(
                            () -> {
                                start.await();
                                Class<?> user = Class.forName("InitRaces$RacedUser", true, loader);
                                return ((Callable<?>)
                                                user.getConstructor(int.class).newInstance(way))
                                        .call();
                            });
                }
                for (Future<Object> done : pool.invokeAll(tasks))
                    outcomes.merge((String) done.get(), 1, Integer::sum);
            }
        }
        System.out.println(outcomes);
        System.out.println("initialisers run " + RUNS);
    }
}
