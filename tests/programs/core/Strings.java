// Latin-1 and UTF-16 strings, interning, modified UTF-8 constants, concatenation, formatting.
import static support.Report.*;

import module java.base;

public class Strings {
    static class Other {
        static String same = "literal";
    }

    public static void main(String[] args) {
        String built = new StringBuilder("lit").append("eral").toString();
        show("intern", "literal" == Other.same, built == "literal", built.intern() == "literal");
        for (String s :
                new String[] {
                    "", "plain text", "caf\u00e9 \u00df", "\u4e16\u754c \u03a3", "a\0b\ud83d\ude00"
                }) {
            byte[] utf8 = s.getBytes(StandardCharsets.UTF_8);
            show(
                    "string",
                    s.length(),
                    s.hashCode(),
                    s.codePointCount(0, s.length()),
                    s.indexOf(' '),
                    s.compareTo("plain"),
                    s.toUpperCase(Locale.ROOT).replace('\0', '0'),
                    HexFormat.of().formatHex(utf8),
                    new String(utf8, StandardCharsets.UTF_8).equals(s));
        }
        byte b = -1;
        short h = 300;
        char c = '\u20ac';
        long j = Long.MIN_VALUE;
        float f = 1e10f;
        double d = -0.0;
        Object none = null;
        Object silent =
                new Object() {
                    @Override
                    public String toString() {
                        return null;
                    }
                };
        show(
                "concat",
                b + h + "|" + b + h + c + j + f + d + none + silent + (b < 0) + (char) (c + 1));
        show("recipe tags", ("\1" + b + "\2" + h).chars().boxed().toList());
        show(
                "methods",
                List.of("a,b,,c,,".split(",")),
                " x ".strip(),
                "ab".repeat(3),
                "Hello".substring(1, 4),
                "a\nb".lines().count(),
                new StringBuilder("abc").reverse().insert(1, 2.5));
        show(
                "format",
                String.format(
                        Locale.ROOT,
                        "%5d|%-4s|%08.3f|%x|%,d|%e|%b",
                        42,
                        "ab",
                        Math.PI,
                        -1,
                        1234567,
                        0.00012,
                        null));
        show(
                "regex",
                "2024-02-29".replaceAll("(\\d+)-(\\d+)-(?<day>\\d+)", "${day}/$2/$1"),
                "abab".matches("(ab)\\1"));
        show(
                "parse",
                Integer.parseInt("-2147483648"),
                Long.parseUnsignedLong("ffffffffffffffff", 16),
                Double.parseDouble("0x1.8p1"),
                2e-3,
                1e23);
        attempt("bad number", () -> Integer.parseInt("2147483648"));
        attempt("bad index", () -> "abc".charAt(3));
        attempt("bad range", () -> "abc".substring(2, 1));
    }
}
