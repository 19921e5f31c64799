// Fields that loops update, iterators that count, and calls whose base cases are inlined.
import static support.Report.*;

import module java.base;

public class CarriedFields {
    static final int N = Integer.getInteger("iterations", 20_000);
    static long total;

    static class Cell {
        int count;
        double weight;
    }

    static double spread(Cell own, Cell[] others, int divisor) {
        for (Cell other : others) {
            if (other.count % 3 != 0) own.count += other.count / divisor;
            own.weight += other.weight / 2 + own.count;
            total += own.count;
        }
        return own.weight;
    }

    static int between(int[] a, int from, int to) {
        int sum = 0;
        for (int i = from; i != to; i++) sum += a[i + 1 - from + 1];
        return sum;
    }

    static int walk(List<Integer> list, int removeAt) {
        int sum = 0;
        for (int value : list) {
            if (value == removeAt) list.removeFirst();
            sum += value;
        }
        return sum;
    }

    static int paths(int[] costs, int index, int left) {
        if (left < 0) return 0;
        if (costs[index] == 0) return 1;
        return paths(costs, index + 1, left - costs[index]) + paths(costs, index + 1, left);
    }

    static String outcome(Supplier<Object> action) {
        try {
            return action.get().toString();
        } catch (RuntimeException e) {
            return e.getClass().getSimpleName() + " " + total;
        }
    }

    public static void main(String[] args) {
        Cell[] cells = Stream.generate(Cell::new).limit(6).toArray(Cell[]::new);
        int[] costs = {3, 1, 4, 1, 5, 0, 9, 2};
        List<Integer> list = new ArrayList<>(List.of(1, 2, 3, 4, 5));
        long sum = 0;
        for (int i = 0; i < N; i++) {
            cells[i % 6].count = i % 100;
            cells[i % 6].weight = i;
            sum = sum * 31 + (long) spread(cells[i % 6], cells, 2) + between(costs, i, i + 5);
            sum += walk(list, -1) + paths(costs, 0, i % 12);
        }
        show("warm", sum, total);
        show("division", outcome(() -> spread(cells[0], cells, 0)), cells[0].count);
        show("no turns", outcome(() -> between(null, 4, 4)), outcome(() -> between(costs, 4, 3)));
        show("wrapping", outcome(() -> between(costs, Integer.MAX_VALUE - 1, Integer.MIN_VALUE + 1)));
        show("modified", outcome(() -> walk(list, 2)), outcome(() -> walk(list, 4)));
        show("past the end", outcome(() -> paths(costs, 6, 20)), outcome(() -> paths(null, 0, -1)));
    }
}
