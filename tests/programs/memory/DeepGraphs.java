// options: -Xmx256m
/** Shapes that overflow a recursive marker or a fixed-size mark stack. */
public class DeepGraphs {
    record Link(Link next, int value) {}

    record Comb(Object left, Object right) {}

    public static void main(String[] args) throws Exception {
        Runnable all =
                () -> {
                    list();
                    nestedArrays();
                    comb();
                    wide();
                };
        Thread small = new Thread(null, all, "small stack", 256 << 10);
        small.start();
        small.join();
    }

    static void collect() {
        System.gc();
        Link garbage = null;
        for (int i = 0; i < 500_000; i++) garbage = new Link(i % 100 == 0 ? null : garbage, -1);
    }

    static void list() {
        Link head = null;
        for (int i = 0; i < 1_000_000; i++) head = new Link(head, i);
        collect();
        long sum = 0;
        for (; head != null; head = head.next) sum += head.value;
        System.out.println("list " + sum);
    }

    static void nestedArrays() {
        Object[] outer = null;
        for (int i = 0; i < 1_000_000; i++) outer = new Object[] {outer};
        collect();
        int depth = 0;
        for (; outer != null; outer = (Object[]) outer[0]) depth++;
        System.out.println("nested arrays " + depth);
    }

    static void comb() {
        Comb spine = null;
        for (int i = 0; i < 500_000; i++) {
            Link tooth = new Link(null, i);
            spine = i % 2 == 0 ? new Comb(spine, tooth) : new Comb(tooth, spine);
        }
        collect();
        long sum = 0;
        while (spine != null) {
            boolean toothIsLeft = spine.left instanceof Link;
            sum += ((Link) (toothIsLeft ? spine.left : spine.right)).value;
            spine = (Comb) (toothIsLeft ? spine.right : spine.left);
        }
        System.out.println("comb " + sum);
    }

    static void wide() {
        Link[] all = new Link[1_000_000];
        for (int i = 0; i < all.length; i++) all[i] = new Link(null, i);
        collect();
        long sum = 0;
        for (Link link : all) sum += link.value;
        System.out.println("wide array " + sum);
    }
}
