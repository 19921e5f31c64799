import java.net.*;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;

/** One round of the soak makes and drops one of each thing that a VM keeps records of. */
public class Rounds {
    static final int THREADS = 4;

    /** Each waits for its turn, so that the monitor is inflated. */
    static class Turns {
        int next;

        synchronized void take(int turn) throws InterruptedException {
            while (next != turn) wait();
            next++;
            notifyAll();
        }
    }

    @SuppressWarnings("unchecked")
    public static long run(Path plugins, int round, IntUnaryOperator callback) throws Exception {
        try (var loader = new URLClassLoader(new URL[] {plugins.toUri().toURL()})) {
            var plugin = (ToLongFunction<IntUnaryOperator>) loader.loadClass("Plugin").getConstructor().newInstance();
            var turns = new Turns();
            var tasks = new ArrayList<FutureTask<Long>>();
            for (int i = THREADS - 1; i >= 0; i--) {
                int turn = i;
                tasks.add(new FutureTask<>(() -> {
                    turns.take(turn);
                    ByteBuffer.allocateDirect(1000).put(("round " + round).intern().getBytes());
                    return plugin.applyAsLong(callback);
                }));
                (turn % 2 == 0 ? Thread.ofPlatform() : Thread.ofVirtual()).start(tasks.getLast());
            }
            long sum = 0;
            for (var task : tasks) sum += task.get();
            return sum;
        }
    }
}
