// Everyday collections, lambdas of every capture and adaptation shape, and streams.
import static support.Report.*;

import module java.base;

public class CollectionsAndLambdas {
    interface Marker {}

    int base = 100;

    IntUnaryOperator adder(long wide, double scale) {
        return x -> (int) (base + (wide >> 30) + x * scale);
    }

    public static void main(String[] args) {
        Map<Integer, String> hash = new HashMap<>();
        for (int i = 0; i < 2000; i++) hash.put(i << 16, Integer.toString(i, 36));
        hash.keySet().removeIf(key -> (key >> 16) % 3 == 0);
        show("hash map", hash.size(), hash.get(1000 << 16), hash.hashCode());
        TreeMap<String, Integer> counts = new TreeMap<>();
        for (String word : "the quick fox and the lazy dog and the end".split(" "))
            counts.merge(word, 1, Integer::sum);
        show("tree map", counts, counts.floorKey("g"), counts.reversed().firstEntry());
        List<Integer> list = new ArrayList<>(IntStream.range(0, 12).boxed().toList());
        Collections.shuffle(list, new Random(7));
        show(
                "shuffled",
                list,
                new PriorityQueue<>(list).peek(),
                new ArrayDeque<>(list).pollLast(),
                new LinkedList<>(list).subList(2, 5));
        list.sort(
                Comparator.<Integer>comparingInt(x -> x % 3)
                        .thenComparing(Comparator.reverseOrder()));
        show("sorted", list);
        attempt(
                "fail fast",
                () -> {
                    for (Integer x : list) list.remove(x);
                    return list;
                });
        attempt("immutable", () -> List.of(1).add(2));
        CollectionsAndLambdas self = new CollectionsAndLambdas();
        IntUnaryOperator op = self.adder(1L << 33, 2.5);
        self.base = 200;
        Function<Integer, long[]> maker = long[]::new;
        Function<String, StringBuilder> constructor = StringBuilder::new;
        ToDoubleFunction<Integer> widening = Integer::intValue;
        BiFunction<String, Integer, Character> unbound = String::charAt;
        Supplier<String> bound = "bound"::toUpperCase;
        Function<Integer, Function<Integer, Integer>> curried = x -> y -> x * 10 + y;
        Object marked = (Runnable & Marker) () -> {};
        show(
                "lambdas",
                op.applyAsInt(4),
                maker.apply(3).length,
                constructor.apply("ab").reverse(),
                widening.applyAsDouble(3),
                unbound.apply("xyz", 1),
                bound.get(),
                curried.apply(4).apply(2),
                marked instanceof Marker);
        show(
                "grouping",
                Stream.of("a", "bb", "cc", "ddd")
                        .collect(
                                Collectors.groupingBy(
                                        String::length, TreeMap::new, Collectors.joining("+"))));
        show(
                "streams",
                Stream.iterate(1, x -> x * 3)
                        .limit(6)
                        .flatMap(x -> Stream.of(x, -x))
                        .filter(x -> x > -10)
                        .toList(),
                LongStream.rangeClosed(1, 20).reduce(1, (x, y) -> x * y),
                Stream.of(1, 2, 3, 4, 5).gather(Gatherers.windowFixed(2)).toList());
    }
}
