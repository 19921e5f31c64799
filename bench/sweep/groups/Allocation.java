import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.function.IntFunction;

public class Allocation {
    private record Pair(int value, Object other) {}

    public static void main(String[] args) throws Exception {
        Sweep.row("small objects", 100_000, size -> () -> make(size, 256, i -> new Pair(i, null)));
        Sweep.row("small arrays", 100_000, size -> () -> make(size, 256, i -> new byte[i % 200]));
        Sweep.row("buffers", 1000, size -> () -> make(size, 16, i -> new byte[8192]));
        Sweep.row("large arrays", 100_000, size -> () -> make(32, 4, i -> new byte[size]));
        Sweep.row("huge arrays", 1_000_000, size -> () -> make(4, 2, i -> touched(new long[size])));
        Sweep.row("objects that live a while", 50_000, size ->
                () -> make(4 * size, size, i -> new Pair(i, new int[4])));
        Sweep.row("weak references", 20_000, size ->
                () -> make(size, size, i -> new WeakReference<>(new Pair(i, null))));
        Sweep.row("growing list", 200_000, size -> () -> {
            var list = new ArrayList<Integer>();
            for (int i = 0; i < size; i++) list.add(i);
            return list.get(size / 2);
        });
        Sweep.row("two threads", 1_000_000, size -> () -> {
            Thread other = Thread.ofPlatform().start(() -> make(size, 256, i -> new Pair(i, null)));
            long made = make(size, 256, i -> new Pair(i, null));
            other.join();
            return made;
        });
    }

    /** Only the latest objects are kept. */
    private static long make(int count, int kept, IntFunction<Object> maker) {
        Object[] latest = new Object[kept];
        for (int i = 0, at = 0; i < count; i++, at = at + 1 == kept ? 0 : at + 1) {
            latest[at] = maker.apply(i);
        }
        return latest[kept / 2].getClass().getName().length();
    }

    private static long[] touched(long[] array) {
        for (int i = 0; i < array.length; i += 8) array[i] = i;
        return array;
    }
}
