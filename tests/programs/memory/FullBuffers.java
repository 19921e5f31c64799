// modes: -batch
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;

/** Stale words on many stacks point at dead text, just behind buffers that are exactly full. */
public class FullBuffers {
    public static void main(String[] arguments) {
        AtomicLong sum = new AtomicLong();
        try (var executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 3000; i++) {
                executor.submit(() -> {
                    for (int turn = 0; turn < 5; turn++) {
                        var text = new StringBuilder().append(turn).append("x".repeat(2000));
                        sum.addAndGet(text.toString().hashCode());
                        Thread.yield();
                    }
                });
            }
        }
        System.out.println(sum);
    }
}
