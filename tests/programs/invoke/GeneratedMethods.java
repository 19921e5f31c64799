// modes: +collect
import static support.Report.*;

/** Concatenation, the methods of records, and pattern switches. */
public class GeneratedMethods {
    record Empty() {}

    record All(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text, Object other) {}

    record Pair(Object first, Object second) {}

    record Noisy(String name) {
        public boolean equals(Object other) { show("equals", name); return true; }
        public int hashCode() { show("hashCode", name); return 1; }
        public String toString() { show("toString", name); return null; }
    }

    record Span(long start, int length) {}

    enum Level { LOW, HIGH }

    static void print(String text) {
        show("joined", text == null ? null : text.chars().boxed().toList(), text.equals(new String(text.toCharArray())));
    }

    static void concatenation() {
        for (long power = 1, i = 0; i < 19; i++, power *= 10)
            show("digits", power + "," + (power - 1) + "," + -power + "," + (int) power);
        for (long number : new long[] {Long.MIN_VALUE, Long.MAX_VALUE, Integer.MIN_VALUE, 0})
            print("\u20ac" + number + (int) number + (short) number + (byte) number + (number < 0));
        for (char letter : new char[] {0, 'a', '\u00ff', '\u0100', '\ud800'})
            for (String text : new String[] {null, "", "\u00e9", "\u20ac"}) {
                print(text + letter);
                print("\0\u00e9" + letter + "\1" + text + "\2\ud83d\ude00");
            }
        float ratio = .1f;
        Integer boxed = null;
        Object silent = new Noisy("silent");
        print(ratio + "|" + (double) ratio + boxed + silent + (char[]) null);
        String same = "same";
        show("fresh", same + "" == same);
    }

    static void records() {
        All all = new All(true, (byte) -1, 'c', (short) -2, 3, 1L << 40, Float.NaN, -0.0, null, new Empty());
        show("all", all, all.hashCode(), all.equals(all), all.equals(null), all.equals("other"));
        for (int i = 0; i < 11; i++)
            show("equal", all.equals(new All(i != 0, (byte) (i == 1 ? 0 : -1), i == 2 ? 'd' : 'c', (short) (i == 3 ? 0 : -2),
                i == 4 ? 0 : 3, i == 5 ? 0 : 1L << 40, i == 6 ? 0 : Float.NaN, i == 7 ? 0.0 : -0.0, i == 8 ? "" : null,
                i == 9 ? null : new Empty())));
        Pair pair = new Pair(new Noisy("first"), new Noisy("second"));
        show("order", pair.equals(new Pair(1, 2)), pair.hashCode(), pair.toString());
    }

    static String classify(Object value) {
        return switch (value) {
            case null -> "null";
            case String text when text.isEmpty() -> "empty";
            case String text -> "text";
            case int[] numbers -> "numbers";
            case Pair(Integer first, Object second) when first > 0 -> "positive pair";
            case Span(long start, int length) when start > 0 -> "later";
            case Span(long start, int length) when length > 0 -> "long";
            case Span(long start, int length) -> "empty span";
            case Pair pair -> "pair";
            case Comparable<?> comparable -> "comparable";
            default -> "other";
        };
    }

    static void switches() {
        for (Object value : new Object[] {null, "", "a", new int[0], new Pair(1, 2), new Pair(0, 2), 1.5, new Empty()})
            show("type", classify(value));
        show("spans", classify(new Span(1, 1)), classify(new Span(0, 1)), classify(new Span(0, 0)));
        for (Integer number : new Integer[] {1, 1000, 7})
            show("number", switch (number) { case 1, 1000 -> "listed"; case Integer other -> "any"; });
        for (Character letter : new Character[] {'a', 'b'})
            show("letter", switch (letter) { case 'a' -> "listed"; case Character other -> "any"; });
        for (String text : new String[] {"a", "b"})
            show("text", switch (text) { case "a" -> "listed"; case String other -> "any"; });
        for (Object level : new Object[] {Level.LOW, Level.HIGH, 1})
            show("level", switch (level) { case Level.LOW -> "low"; case Level other -> "level"; default -> "any"; });
    }

    public static void main(String[] args) {
        concatenation();
        records();
        switches();
    }
}
