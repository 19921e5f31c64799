// Object streams: graphs, hooks, records, lambdas, and the exact bytes written.
import static support.Report.*;

import module java.base;

public class Serialization {
    static class Plain {
        int inherited = 1;

        Plain() {
            inherited = 2;
        }
    }

    static class Node extends Plain implements Serializable {
        static {
            show("initialised", "Node");
        }

        final long id;
        transient String cache = "cached";
        Node next;
        Object payload;

        Node(long id) {
            this.id = id;
            inherited = 3;
        }

        private void writeObject(ObjectOutputStream out) throws IOException {
            out.defaultWriteObject();
            out.writeUTF("extra");
        }

        private void readObject(ObjectInputStream in) throws Exception {
            in.defaultReadObject();
            cache = cache + "+" + in.readUTF();
        }
    }

    record Point(int x, double y, TimeUnit unit) implements Serializable {
        Point {
            show("constructed", x);
        }
    }

    static class Single implements Serializable {
        static final Single ONE = new Single();

        private Object readResolve() {
            return ONE;
        }
    }

    static byte[] write(Object o) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var out = new ObjectOutputStream(bytes)) {
            out.writeObject(o);
        }
        return bytes.toByteArray();
    }

    static <T> T copy(T o) throws Exception {
        return (T) new ObjectInputStream(new ByteArrayInputStream(write(o))).readObject();
    }

    public static void main(String[] args) throws Exception {
        Node a = new Node(1L << 40), b = new Node(2);
        a.next = b;
        b.next = a;
        a.payload = b.payload = new TreeMap<>(Map.of("k", List.of(1, 2.5, 'c')));
        Node c = copy(a);
        show(
                "graph",
                c.id,
                c.next.id,
                c.next.next == c,
                c.payload == c.next.payload,
                c.payload,
                c.cache,
                c.inherited);
        show(
                "computed id",
                ObjectStreamClass.lookup(Node.class).getSerialVersionUID(),
                ObjectStreamClass.lookup(int[].class).getSerialVersionUID());
        Point point = new Point(3, -0.0, TimeUnit.HOURS);
        show("record", copy(point), HexFormat.of().formatHex(write(point)));
        show(
                "resolved",
                copy(Single.ONE) == Single.ONE,
                Arrays.deepToString(copy(new float[][] {{1.5f}, null})));
        int captured = 6;
        show("lambda", copy((IntUnaryOperator & Serializable) x -> x * captured).applyAsInt(7));
        show("exception", frames(copy(new IOException("kept"))));
        attempt("not serializable", () -> write(new Plain()));
        attempt(
                "corrupt",
                () -> new ObjectInputStream(new ByteArrayInputStream(new byte[] {1, 2, 3, 4})));
    }
}
