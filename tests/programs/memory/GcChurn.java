// options: -Xmx64m
import java.util.*;

/** Allocates many times the heap while old objects hold the only references to young ones. */
public class GcChurn {
    static final class Leaf {
        final int seed;
        final int[] data;

        Leaf(int seed) {
            this.seed = seed;
            data = new int[1 + (seed & 63)];
            Arrays.fill(data, seed);
        }

        int checked() {
            if (data.length != 1 + (seed & 63)) throw new AssertionError("wrong length");
            for (int value : data) if (value != seed) throw new AssertionError("overwritten");
            return seed;
        }
    }

    static final class Node {
        Node peer;
        Leaf leaf;
    }

    static Leaf inStatic = new Leaf(0);

    public static void main(String[] args) {
        int size = 20_000;
        Random random = new Random(1);
        Node[] nodes = new Node[size];
        Leaf[] table = new Leaf[size];
        for (int i = 0; i < size; i++) {
            nodes[i] = new Node();
            nodes[i].leaf = table[i] = new Leaf(i);
            nodes[i].peer = nodes[i / 2];
        }
        System.gc();
        for (int round = 0; round < 8; round++) {
            Leaf inLocal = new Leaf(round);
            long sum = 0;
            for (int step = 0; step < 250_000; step++) {
                Leaf young = new Leaf(random.nextInt());
                int at = random.nextInt(size);
                switch (step & 31) {
                    case 0 -> nodes[at].leaf = young;
                    case 1 -> table[at] = young;
                    case 2 -> nodes[at].peer = nodes[random.nextInt(size)];
                    case 3 -> {
                        Node between = new Node();
                        between.leaf = young;
                        nodes[at].peer = between;
                    }
                    default -> {
                        sum += inStatic.checked();
                        inStatic = young;
                    }
                }
            }
            for (int i = 0; i < size; i++) {
                sum =
                        sum * 31
                                + nodes[i].leaf.checked()
                                + nodes[i].peer.leaf.checked()
                                + table[i].checked();
            }
            System.out.println("round " + inLocal.checked() + ": " + Long.toHexString(sum));
        }
    }
}
