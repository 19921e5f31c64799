// options: -Xmx256m -XX:ParallelGCThreads=4
import java.lang.ref.WeakReference;
import java.util.Random;

/** So many objects that several threads mark them, in young collections and in full ones. */
public class SharedMarking {
    static final class Node {
        Object left, right;
        Node next;
        final int number;

        Node(int number) {
            this.number = number;
        }
    }

    static final int COUNT = 600_000;
    static final Random random = new Random(7);

    public static void main(String[] args) {
        Node first = graph();
        for (int round = 0; round < 3; round++) {
            System.gc();
            for (Node node = first; node != null; node = node.next) node.right = attachment(node);
            for (int i = 0; i < 2000; i++) java.util.Arrays.fill(new long[2000], -1);
            System.out.println(checksum(first));
        }
    }

    /** A chain, with a random edge from each node. */
    static Node graph() {
        Node[] nodes = new Node[COUNT];
        for (int i = 0; i < COUNT; i++) nodes[i] = new Node(i);
        for (int i = 0; i < COUNT; i++) {
            nodes[i].left = nodes[random.nextInt(COUNT)];
            if (i > 0) nodes[i - 1].next = nodes[i];
        }
        return nodes[0];
    }

    static Object attachment(Node node) {
        if (node.number % 5000 == 0) {
            Node[] many = new Node[500 + random.nextInt(2000)];
            for (int i = 0; i < many.length; i++) many[i] = new Node(i);
            return many;
        }
        return node.number % 16 == 0 ? new WeakReference<>(node.left) : new Node(random.nextInt());
    }

    static long checksum(Node node) {
        long sum = 0;
        for (; node != null; node = node.next) sum = 31 * sum + value(node.left) + value(node.right);
        return sum;
    }

    static long value(Object object) {
        if (object instanceof WeakReference<?> weak) return value(weak.get());
        if (object instanceof Node node) return node.number;
        long sum = 0;
        for (Node node : (Node[]) object) sum += node.number;
        return sum;
    }
}
