/** Trees that threads keep replacing: enough objects for a collection to share its marking. */
public class Forest {
    private record Node(Node left, Node right) {}

    private static final int DEPTH = 10;
    private static final Node[] TREES = new Node[600];

    static {
        for (int i = 0; i < TREES.length; i++) TREES[i] = grow(DEPTH);
    }

    public static void startPlanter() {
        Thread.ofPlatform().daemon().start(() -> {
            while (true) replant();
        });
    }

    public static void replant() {
        for (int i = 0; i < TREES.length; i++) TREES[i] = grow(DEPTH);
        System.gc();
    }

    public static boolean isWhole() {
        for (Node tree : TREES) if (count(tree) != (1 << DEPTH) - 1) return false;
        return true;
    }

    private static Node grow(int depth) {
        return depth == 0 ? null : new Node(grow(depth - 1), grow(depth - 1));
    }

    private static int count(Node node) {
        return node == null ? 0 : 1 + count(node.left) + count(node.right);
    }
}
