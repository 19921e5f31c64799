// Records, sealed types and pattern switches, with the bootstrap methods behind them.
import static support.Report.*;

import module java.base;

public class RecordsAndPatterns {
    sealed interface Expr permits Num, Add, Mul, Named {}

    record Num(int value) implements Expr {}

    record Add(Expr left, Expr right) implements Expr {}

    record Mul(Expr left, Expr right) implements Expr {}

    enum Named implements Expr {
        X,
        Y
    }

    record Mixed<T>(byte b, char c, long j, float f, double d, boolean z, List<T> items) {
        Mixed {
            if (b < 0) throw new IllegalArgumentException("b=" + b);
        }
    }

    record Faulty(int value) {
        public int value() {
            throw new IllegalStateException("accessor");
        }
    }

    static Expr simplify(Expr e) {
        return switch (e) {
            case Mul(Num(int n), _) when n == 0 -> new Num(0);
            case Add(Num(var a), Num(var b)) -> new Num(a + b);
            case Add(var l, var r) -> new Add(simplify(l), simplify(r));
            case Mul(var l, var r) -> new Mul(simplify(l), simplify(r));
            case Named.X -> new Num(10);
            case Named _, Num _ -> e;
        };
    }

    static String kind(Object o) {
        return switch (o) {
            case null -> "null";
            case Integer i when i > 9 -> "big";
            case Number n -> "number " + n;
            case int[] a -> "ints " + a.length;
            case CharSequence s -> "text " + s;
            case Faulty(int v) -> "faulty " + v;
            default -> "other";
        };
    }

    public static void main(String[] args) throws Exception {
        Expr e = new Add(new Mul(new Num(0), Named.Y), new Add(Named.X, new Num(2)));
        for (int i = 0; i < 4; i++, e = simplify(e)) show("step", e);
        for (Object o :
                new Object[] {null, 10, 9, 1.5, new int[2], new StringBuilder("b"), Named.Y})
            show("kind", kind(o));
        attempt("throwing accessor", () -> kind(new Faulty(1)));
        Mixed<String> a = new Mixed<>((byte) 1, 'c', -1, Float.NaN, 0.0, true, List.of("i"));
        Mixed<String> same = new Mixed<>((byte) 1, 'c', -1, Float.NaN, 0.0, true, List.of("i"));
        show(
                "record",
                a,
                a.equals(same),
                a.hashCode() == same.hashCode(),
                a.equals(new Mixed<>((byte) 1, 'c', -1, Float.NaN, -0.0, true, List.of("i"))));
        attempt("compact constructor", () -> new Mixed<>((byte) -1, 'c', 0, 0, 0, false, null));
        for (RecordComponent c : Mixed.class.getRecordComponents())
            show("component", c.getName(), c.getGenericType(), c.getAccessor().invoke(a));
        show(
                "sealed",
                Expr.class.isSealed(),
                Stream.of(Expr.class.getPermittedSubclasses())
                        .map(Class::getSimpleName)
                        .sorted()
                        .toList(),
                Num.class.isRecord());
        attemptKind(
                "record fields stay final",
                () -> {
                    Field f = Num.class.getDeclaredField("value");
                    f.setAccessible(true);
                    f.set(new Num(1), 2);
                    return 0;
                });
    }
}
