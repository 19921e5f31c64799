import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;

public class Containers {
    public static void main(String[] args) throws Exception {
        Sweep.row("ArrayList", 10_000, size -> () -> list(size));
        Sweep.row("HashMap", 5000, counting(HashMap::new));
        Sweep.row("LinkedHashMap", 5000, counting(LinkedHashMap::new));
        Sweep.row("ConcurrentHashMap", 5000, counting(ConcurrentHashMap::new));
        Sweep.row("TreeMap", 2000, counting(TreeMap::new));
        Sweep.row("ArrayDeque", 10_000, queueing(ArrayDeque::new));
        Sweep.row("PriorityQueue", 5000, queueing(PriorityQueue::new));
        Sweep.row("BitSet", 50_000, size -> () -> primes(size));
        Sweep.row("stream", 5000, size -> {
            List<String> words = List.of(Inputs.words(size));
            return () -> words.stream().filter(word -> word.length() > 4)
                    .collect(Collectors.groupingBy(String::length, Collectors.counting())).hashCode();
        });
    }

    static long list(int size) {
        var list = new ArrayList<Integer>();
        for (int i = 0; i < size; i++) list.add(i);
        list.removeIf(value -> value % 3 == 0);
        long sum = list.indexOf(-1);
        for (int value : list) sum += value;
        return sum;
    }

    static Sweep.Setup counting(Supplier<Map<String, Integer>> maker) {
        return size -> {
            String[] words = Inputs.words(size);
            return () -> {
                Map<String, Integer> counts = maker.get();
                for (String word : words) counts.merge(word, 1, Integer::sum);
                long sum = 0;
                for (String word : words) sum += counts.get(word);
                for (var entry : counts.entrySet()) sum += entry.getKey().length();
                return sum;
            };
        };
    }

    static Sweep.Setup queueing(Supplier<Queue<Integer>> maker) {
        return size -> {
            int[] values = Inputs.ints(size);
            return () -> {
                Queue<Integer> queue = maker.get();
                for (int value : values) queue.add(value);
                long hash = 0;
                while (!queue.isEmpty()) hash = hash * 31 + queue.remove();
                return hash;
            };
        };
    }

    static long primes(int limit) {
        var composite = new BitSet(limit);
        for (int i = 2; i * i < limit; i = composite.nextClearBit(i + 1)) {
            for (int multiple = i * i; multiple < limit; multiple += i) composite.set(multiple);
        }
        return composite.cardinality();
    }
}
