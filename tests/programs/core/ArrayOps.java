// Array creation, bounds, store checks, copying, and the subtype rules of array classes.
import static support.Report.*;

import module java.base;

public class ArrayOps {
    public static void main(String[] args) {
        int minus = -1, zero = 0;
        int[][][] cube = new int[2][3][4];
        cube[1][2][3] = 9;
        show(
                "multi",
                Arrays.deepToString(cube),
                Arrays.deepToString(new long[2][1][]),
                new String[0][5].length,
                cube.getClass().getName());
        attempt("negative", () -> new byte[minus]);
        attempt("negative reference", () -> new String[minus * 5]);
        attempt("negative inner", () -> new int[zero][minus]);
        attemptKind("huge", () -> new long[Integer.MAX_VALUE]);
        int[] ints = {1, 2, 3, 4, 5};
        for (int i : new int[] {-1, 4, 5, Integer.MIN_VALUE}) attempt("index", () -> ints[i]);
        Object[] numbers = new Number[2], rows = new CharSequence[1][];
        attempt("store subtype", () -> numbers[0] = 1.5);
        attempt("store null", () -> numbers[1] = null);
        attempt("store wrong", () -> numbers[0] = "s");
        attempt("bounds before store check", () -> numbers[2] = "s");
        attempt("store row", () -> (rows[0] = new String[0]).getClass());
        attempt("store wrong row", () -> rows[0] = new Object[0]);
        System.arraycopy(ints, 0, ints, 1, 4);
        show("overlap up", Arrays.toString(ints));
        System.arraycopy(ints, 2, ints, 0, 3);
        show("overlap down", Arrays.toString(ints));
        String[] target = new String[3];
        attemptKind(
                "partial copy",
                () -> {
                    System.arraycopy(new Object[] {"a", 1, "c"}, 0, target, 0, 3);
                    return 0;
                });
        show("copied", Arrays.toString(target));
        attemptKind(
                "mixed kinds",
                () -> {
                    System.arraycopy(ints, 0, new long[5], 0, 0);
                    return 0;
                });
        attemptKind(
                "overflowing range",
                () -> {
                    System.arraycopy(ints, 1, ints, 0, Integer.MAX_VALUE);
                    return 0;
                });
        attemptKind(
                "empty at the end",
                () -> {
                    System.arraycopy(ints, 5, ints, 5, 0);
                    return 0;
                });
        show(
                "clone",
                cube.clone() != cube,
                cube.clone()[1] == cube[1],
                Arrays.toString(ints.clone()),
                numbers.clone().getClass());
        for (Object o :
                new Object[] {null, "s", ints, cube, target, new List<?>[0][], new boolean[0]})
            show(
                    "instanceof",
                    o instanceof Object[],
                    o instanceof Cloneable,
                    o instanceof Serializable[],
                    o instanceof Comparable<?>[],
                    o instanceof int[],
                    o instanceof byte[],
                    o instanceof Collection<?>[][],
                    o instanceof CharSequence);
        attempt("cast", () -> (Integer) (Object) "s");
        attempt("array cast", () -> (String[]) numbers);
        attempt("null cast", () -> (int[]) (Object) null);
    }
}
