// options: -Xmx5g
import java.util.HashMap;
import java.util.SplittableRandom;
import java.util.function.IntToLongFunction;

/** Work beside many live objects. The size is theirs, in megabytes. */
public class LiveHeap {
    private static final int MEGABYTE = 1 << 20;
    private static final int TREE_DEPTH = 6, TREE_BYTES = 24 * 127;
    private static final int ENTRY_BYTES = 170;
    private static final int STEPS_BETWEEN_CLOCKS = 256;

    private record Node(Node left, Node right, int value) {}

    private record Account(long balance, byte[] history) {}

    public static void main(String[] args) throws Exception {
        Sweep.row("replace trees", 200, 0, size -> {
            Node[] forest = new Node[size * MEGABYTE / TREE_BYTES];
            for (int i = 0; i < forest.length; i++) forest[i] = tree(TREE_DEPTH, i);
            return () -> churn(2 * forest.length, forest.length,
                    i -> (forest[i] = tree(TREE_DEPTH, i)).left.value);
        });
        Sweep.row("update a map", 200, 0, size -> {
            int count = size * MEGABYTE / ENTRY_BYTES;
            var accounts = new HashMap<Integer, Account>();
            for (int i = 0; i < count; i++) accounts.put(i, account(i));
            return () -> churn(count, count, i -> accounts.put(i, account(i)).balance);
        });
    }

    private static Node tree(int depth, int value) {
        if (depth == 0) return new Node(null, null, value);
        return new Node(tree(depth - 1, value + 1), tree(depth - 1, value + 2), value);
    }

    private static Account account(int number) {
        return new Account(3L * number, new byte[72]);
    }

    /** Applies the step to places chosen at random. */
    private static long churn(int steps, int places, IntToLongFunction step) {
        var random = new SplittableRandom(42);
        long sum = 0, longest = 0, last = System.nanoTime();
        for (int i = 0; i < steps; i++) {
            sum += step.applyAsLong(random.nextInt(places));
            if (i % STEPS_BETWEEN_CLOCKS == 0) {
                long now = System.nanoTime();
                longest = Math.max(longest, now - last);
                last = now;
            }
        }
        Sweep.note("longest pause ms", longest / 1e6);
        return sum;
    }
}
