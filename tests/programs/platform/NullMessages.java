// The helpful messages of NullPointerException (JEP 358).
import static support.Report.*;

import module java.base;

public class NullMessages {
    static NullMessages root;
    NullMessages next;
    long value;
    int[][] grid = new int[2][];
    String[] names = new String[2];

    static String nothing(int a, String[] b) {
        return null;
    }

    static int parameter(List<String> items) {
        return items.size();
    }

    int viaThis() {
        return next.next.names.length;
    }

    public static void main(String[] args) {
        NullMessages o = new NullMessages();
        attempt("static field", () -> root.value);
        attempt("field write", () -> o.next.value = 1);
        attempt("this", o::viaThis);
        attempt("parameter", () -> parameter(null));
        attempt(
                "local",
                () -> {
                    String local = null;
                    return local.indexOf("x", 1);
                });
        attempt("return value", () -> nothing(1, null).length());
        attempt(
                "element",
                () -> {
                    int i = 1;
                    return o.names[i].trim();
                });
        attempt("load", () -> o.grid[0][1]);
        attempt("store", () -> o.grid[1][0] = 1);
        attempt(
                "reference store",
                () -> {
                    Object[] objects = null;
                    return objects[0] = o;
                });
        attempt(
                "byte load",
                () -> {
                    byte[] bytes = null;
                    return bytes[0];
                });
        attempt("length", () -> o.grid[1].length);
        attempt(
                "unboxing",
                () -> {
                    Map<String, Integer> map = new HashMap<>();
                    return map.get("k") + 1;
                });
        attempt(
                "throw",
                () -> {
                    RuntimeException e = null;
                    throw e;
                });
        attempt(
                "monitor",
                () -> {
                    synchronized (o.next) {
                        return 0;
                    }
                });
        attempt("two sources", () -> (args.length == 0 ? root : o.next).value);
        attempt(
                "explicit",
                () -> {
                    throw new NullPointerException();
                });
    }
}
