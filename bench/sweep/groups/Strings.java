import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.function.ToLongBiFunction;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;

public class Strings {
    public static void main(String[] args) throws Exception {
        Sweep.row("indexOf char", 100_000, one(Inputs::text, s -> s.indexOf('!')));
        Sweep.row("indexOf char, wide", 100_000, one(Inputs::wideText, s -> s.indexOf('!')));
        Sweep.row("indexOf string", 100_000, one(Inputs::text, s -> s.indexOf("needle")));
        Sweep.row("indexOf string, wide", 100_000, one(Inputs::wideText, s -> s.indexOf("needle")));
        Sweep.row("indexOf, words", 2000, words((a, b) -> a.indexOf('e') + a.indexOf("th")));
        Sweep.row("equals", 100_000, two(Inputs::text, (a, b) -> a.equals(b) ? 1 : 0));
        Sweep.row("compareTo", 100_000, two(Inputs::text, String::compareTo));
        Sweep.row("compareTo, wide", 100_000, two(Inputs::wideText, String::compareTo));
        Sweep.row("compareTo, words", 2000, words(String::compareTo));
        Sweep.row("startsWith, words", 2000, words((a, b) -> (a + b).startsWith(a) ? 1 : 0));
        Sweep.row("hashCode", 100_000, one(Inputs::text, s -> s.substring(1).hashCode()));
        Sweep.row("hashCode, words", 2000, words((a, b) -> a.substring(1).hashCode()));
        Sweep.row("encode ASCII", 100_000, one(Inputs::text, s -> s.getBytes(UTF_8).length));
        Sweep.row("encode UTF-8", 20_000, one(Inputs::wideText, s -> s.getBytes(UTF_8).length));
        Sweep.row("decode ASCII", 100_000, size -> decoding(Inputs.text(size)));
        Sweep.row("decode UTF-8", 20_000, size -> decoding(Inputs.wideText(size)));
        Sweep.row("charset coders", 100_000, Strings::coders);
        Sweep.row("to and from chars", 100_000,
                one(Inputs::text, s -> new String(s.toCharArray()).length()));
        Sweep.row("concatenate", 2000, words((a, b) -> (a + ": " + b + a.length()).length()));
        Sweep.row("builder", 2000, words((a, b) ->
                new StringBuilder(a).append(' ').append(b).append(b.length()).toString().length()));
        Sweep.row("case and replace", 20_000,
                one(Inputs::text, s -> s.toUpperCase(Locale.ROOT).replace("A", "<>").length()));
        Sweep.row("split", 20_000, one(Inputs::text, s -> s.split(" ").length));
        Sweep.row("numbers", 500, words((a, b) -> Long.parseLong(Integer.toString(a.hashCode()))
                + (long) Double.parseDouble(Double.toString(b.hashCode() / 7.0))));
        Sweep.row("format", 200,
                words((a, b) -> "%s %5d %.2f".formatted(a, b.length(), a.length() / 3.0).length()));
        Pattern pattern = Pattern.compile("\\b([a-m]\\w+) (\\w*[aeiou])\\b");
        Sweep.row("regex", 20_000, one(Inputs::text, s -> pattern.matcher(s).results().count()));
    }

    static Sweep.Setup one(IntFunction<String> maker, ToLongFunction<String> work) {
        return size -> {
            String text = maker.apply(size);
            return () -> work.applyAsLong(text);
        };
    }

    static Sweep.Setup two(IntFunction<String> maker, ToLongBiFunction<String, String> work) {
        return size -> {
            String a = maker.apply(size), b = maker.apply(size);
            return () -> work.applyAsLong(a, b);
        };
    }

    static Sweep.Setup words(ToLongBiFunction<String, String> work) {
        return size -> {
            String[] words = Inputs.words(size);
            return () -> {
                long sum = 0;
                for (int i = 1; i < words.length; i++) {
                    sum += work.applyAsLong(words[i - 1], words[i]);
                }
                return sum;
            };
        };
    }

    static Sweep.Work decoding(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return () -> new String(bytes, UTF_8).length();
    }

    static Sweep.Work coders(int size) {
        char[] chars = Inputs.text(size).toCharArray();
        return () -> {
            ByteBuffer bytes = UTF_8.encode(CharBuffer.wrap(chars));
            return ISO_8859_1.encode(UTF_8.decode(bytes)).get(size - 1);
        };
    }
}
