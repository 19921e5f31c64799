import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Stream pipelines, collectors, comparators and the lambdas that go with them. */
final class Streams implements Kernel {
    private record Item(int product, int quantity, int cents) {
        long total() {
            return (long) quantity * cents;
        }
    }

    private record Order(int id, int customer, List<Item> items) {
        long total() {
            return items.stream().mapToLong(Item::total).sum();
        }
    }

    @Override
    public long run(int size, long seed) {
        Rng rng = new Rng(seed);
        List<Order> orders =
                IntStream.range(0, size)
                        .mapToObj(id -> new Order(id, rng.nextInt(500), items(rng)))
                        .toList();
        Map<Integer, Long> spent =
                orders.stream()
                        .collect(
                                Collectors.groupingBy(
                                        Order::customer, Collectors.summingLong(Order::total)));
        long products =
                orders.stream()
                        .flatMap(order -> order.items().stream())
                        .filter(item -> item.quantity() > 2)
                        .map(Item::product)
                        .distinct()
                        .count();
        long ranking =
                orders.stream()
                        .filter(
                                order ->
                                        order.items().stream()
                                                .anyMatch(item -> item.cents() > 8000))
                        .sorted(
                                Comparator.comparingInt(Order::customer)
                                        .thenComparing(Order::id, Comparator.reverseOrder()))
                        .limit(1000)
                        .mapToLong(Order::id)
                        .reduce(0, (hash, id) -> hash * 31 + id);
        return (ranking * 31 + products) * 31 + spent.hashCode();
    }

    private static List<Item> items(Rng rng) {
        return IntStream.rangeClosed(0, rng.nextInt(5))
                .mapToObj(
                        i -> new Item(rng.nextInt(20_000), 1 + rng.nextInt(5), rng.nextInt(10_000)))
                .collect(Collectors.toList());
    }
}
