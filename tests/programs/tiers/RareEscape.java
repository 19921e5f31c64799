// Objects that escape only on a rare path keep their fields, their sharing and their cycles.
import static support.Report.*;

import module java.base;

public class RareEscape {
    static final int N = Integer.getInteger("iterations", 300_000);

    static final class Node {
        int i;
        long j;
        double d;
        byte b;
        Node next;
        int[] cells;
    }

    static Node escaped;

    static long work(int i, boolean leak) {
        Node a = new Node(), b = new Node();
        a.i = i;
        a.j = (long) i << 33;
        a.b = (byte) i;
        a.next = b;
        b.d = i / 4.0;
        b.next = a;
        a.cells = b.cells = new int[] {i, -i};
        a.i += 5;
        if (leak) publish(b);
        a.cells[0]++;
        b.i = 7;
        return a.i + a.j + a.b + (long) b.d + b.cells[0] + b.cells[1] + a.next.i;
    }

    static void publish(Node node) {
        escaped = node;
        show(
                "published",
                node.i,
                node.d,
                node.next.i,
                node.next.j,
                node.next.b,
                node.next.next == node,
                node.cells == node.next.cells);
        System.gc();
        node.next.i = -1;
        node.cells[1] = 1000;
    }

    public static void main(String[] args) {
        Node previous = null;
        for (int round = 0; round < 3; round++) {
            long sum = 0;
            for (int i = 0; i < N; i++) sum += work(i, i == N - 1 - round);
            show("round", sum, escaped.i, Arrays.toString(escaped.cells), escaped != previous);
            previous = escaped;
        }
    }
}
