// options: -Xmx32m
import java.util.*;

/** Fills the heap in several ways, again and again; after each failure the space must come back. */
public class HeapExhaustion {
    record Node(Node next, long a, long b) {}

    /** Short, so that a number on the stack that looks like a reference to one keeps little. */
    static Node chain() {
        Node chain = null;
        for (int i = 0; i < 2000; i++) chain = new Node(chain, 1, 2);
        return chain;
    }

    static Object held;

    public static void main(String[] args) {
        Map<String, Runnable> ways = new LinkedHashMap<>();
        ways.put(
                "small objects",
                () -> {
                    while (true) held = new Object[] {held, chain()};
                });
        ways.put(
                "64 KB arrays",
                () -> {
                    while (true) held = new Object[] {held, new byte[64 << 10]};
                });
        ways.put(
                "growing builder",
                () -> {
                    for (StringBuilder text = new StringBuilder("x"); ; held = text)
                        text.append(text);
                });
        ways.put("one huge array", () -> held = new long[100_000_000]);
        ways.put("longest array", () -> held = new long[Integer.MAX_VALUE]);
        ways.put("array of arrays", () -> held = new int[20_000][20_000]);
        ways.forEach(
                (name, way) -> {
                    int caught = 0, recovered = 0;
                    for (int round = 0; round < 3; round++) {
                        try {
                            way.run();
                        } catch (OutOfMemoryError e) {
                            held = null;
                            caught++;
                        }
                        if (halfTheHeapIsFreeAndZeroed()) recovered++;
                    }
                    System.out.println(name + ": caught " + caught + ", recovered " + recovered);
                });
        long max = Runtime.getRuntime().maxMemory();
        System.out.println("maxMemory follows -Xmx: " + (max > 24 << 20 && max <= 32 << 20));
    }

    static boolean halfTheHeapIsFreeAndZeroed() {
        long[][] blocks = new long[512][4096];
        long[] zeros = new long[4096];
        for (long[] block : blocks) {
            if (!Arrays.equals(block, zeros)) return false;
            Arrays.fill(block, -1);
        }
        return true;
    }
}
