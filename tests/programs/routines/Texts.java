// The routines for strings and arrays, at lengths and places around every width of vector.
import static java.nio.charset.StandardCharsets.*;
import static support.Report.*;
import static support.Tally.*;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Random;

public class Texts {
    static final int[] LENGTHS = {0, 1, 2, 7, 8, 15, 16, 17, 31, 32, 33, 63, 64, 65, 128, 129, 257, 600};
    static final Random random = new Random(1);

    static String text(int length, String alphabet) {
        char[] chars = new char[length];
        for (int i = 0; i < length; i++) chars[i] = alphabet.charAt(random.nextInt(alphabet.length()));
        return new String(chars);
    }

    public static void main(String[] args) {
        for (String alphabet : new String[] {"ab", "a\0ÿ", "aš\u6100\uffff"}) {
            for (int length : LENGTHS) {
                String text = text(length, alphabet);
                for (int place : LENGTHS) {
                    if (place > length) break;
                    for (String odd : new String[] {"é", "€"}) {
                        String other = text.substring(0, length - place) + odd + text.substring(length - place);
                        compare(text, other, place);
                        search(other, odd, place);
                        if (place <= 1 || place == 33 || place == length) convert(other);
                    }
                }
            }
            line("strings of " + alphabet.length() + " letters");
        }
        for (int length : LENGTHS) arrays(length);
        line("arrays");
        for (int length : new int[] {0, 1, 2, 23, 24, 25, 100, 3000}) sorting(length);
        line("sorting");
        limits();
    }

    static void compare(String a, String b, int place) {
        add(a.compareTo(b));
        add(b.compareTo(a));
        add(b.compareTo(b + b));
        add(b.equals(new String(b.toCharArray())) ? 1 : 0);
        add(b.equals(b.replace('é', 'e').replace('€', '₤')) ? 1 : 0);
        add(b.regionMatches(1, a, 1, a.length() - place) ? 1 : 0);
        add(b.startsWith(a) ? 1 : 0);
        add(b.hashCode());
    }

    static void search(String text, String odd, int place) {
        for (int wanted : new int[] {odd.charAt(0), 0, 0x161, 0x10061, -1}) {
            add(text.indexOf(wanted));
            add(text.indexOf(wanted, place));
            add(text.indexOf(wanted, 0, place));
            add(text.lastIndexOf(wanted));
            add(text.lastIndexOf(wanted, place - 2));
        }
        for (String pattern : new String[] {odd, "a" + odd + "a", "aaaa", "\0\0", text.substring(place)}) {
            add(text.indexOf(pattern));
            add(text.indexOf(pattern, place));
            add(text.indexOf(pattern, 0, text.length() - 1));
        }
    }

    static void convert(String text) {
        add(new StringBuilder("€").append(text).substring(1));
        for (Charset charset : new Charset[] {UTF_8, ISO_8859_1, US_ASCII}) {
            add(new String(text.getBytes(charset), charset));
            // Nothing past the first character that cannot be encoded may be written.
            ByteBuffer bytes = ByteBuffer.allocate(text.length() + 3);
            charset.newEncoder().encode(CharBuffer.wrap(text.toCharArray()), bytes, true);
            add(bytes.array());
        }
    }

    static void arrays(int length) {
        int from = length / 3, to = length - length / 5;
        byte[] bytes = new byte[length];
        short[] shorts = new short[length];
        char[] chars = new char[length];
        int[] ints = new int[length];
        long[] longs = new long[length];
        double[] doubles = new double[length];
        boolean[] booleans = new boolean[length];
        for (int i = 0; i < length; i++) {
            doubles[i] = i % 9 == 0 ? Double.NaN : i;
            bytes[i] = (byte) (shorts[i] = (short) (chars[i] = (char) (ints[i] = (int) (longs[i] = random.nextLong()))));
        }
        byte[] oldBytes = bytes.clone();
        char[] oldChars = chars.clone();
        int[] oldInts = ints.clone();
        long[] oldLongs = longs.clone();
        double[] oldDoubles = doubles.clone();
        Arrays.fill(bytes, from, to, (byte) -2);
        Arrays.fill(shorts, from, to, (short) -300);
        Arrays.fill(chars, from, to, '\uff01');
        Arrays.fill(ints, from, to, -70_000);
        Arrays.fill(longs, from, to, Long.MIN_VALUE + 5);
        Arrays.fill(doubles, from, to, -0.0);
        Arrays.fill(booleans, from, to, true);
        for (long value : new long[] {
            Arrays.hashCode(bytes), Arrays.hashCode(shorts), Arrays.hashCode(chars), Arrays.hashCode(ints),
            Arrays.hashCode(longs), Arrays.hashCode(booleans), Arrays.mismatch(bytes, oldBytes),
            Arrays.mismatch(chars, oldChars), Arrays.mismatch(ints, oldInts), Arrays.mismatch(longs, oldLongs),
            Arrays.mismatch(doubles, oldDoubles), Arrays.compare(ints, from / 2, to, oldInts, from / 2, length),
            Arrays.mismatch(chars, to, length, oldChars, to, length),
            ByteBuffer.allocateDirect(length).put(bytes).flip().mismatch(ByteBuffer.wrap(oldBytes)),
        }) add(value);
        Arrays.fill(shorts, (short) -3);
        Arrays.fill(longs, 3);
        add(Arrays.hashCode(shorts) + Arrays.hashCode(longs));
    }

    static void sorting(int length) {
        double[] special = {0.0, -0.0, Double.NaN, 1 / 0.0, -1 / 0.0, Double.MIN_VALUE, -Double.MAX_VALUE};
        for (int shape = 0; shape < 5; shape++) {
            long[] longs = new long[length];
            int[] ints = new int[length];
            double[] doubles = new double[length];
            float[] floats = new float[length];
            for (int i = 0; i < length; i++) {
                long any = random.nextLong();
                longs[i] = new long[] {any, any >> random.nextInt(64), any % 3, i, -i}[shape];
                ints[i] = (int) longs[i];
                floats[i] = (float) (doubles[i] = shape < 2 && i % 5 == 0 ? special[i % 7] : longs[i] / 7.0);
            }
            Arrays.sort(longs);
            Arrays.sort(ints, length / 4, length - length / 8);
            Arrays.sort(doubles);
            Arrays.sort(floats);
            for (int i = 0; i < length; i++) {
                add(longs[i] + 3L * ints[i] + 5 * Double.doubleToLongBits(doubles[i]) + Float.floatToIntBits(floats[i]));
            }
        }
    }

    static void limits() {
        String pattern = "a".repeat(2000) + "b";
        show("a long pattern", ("a".repeat(2100) + "b").indexOf(pattern), ("€" + pattern).indexOf(pattern));
        int[] many = new int[600_000];
        for (int i = 0; i < many.length; i++) many[i] = i * 0x9E3779B1 >> i % 7;
        Arrays.sort(many);
        show("more than a routine sorts at once", Arrays.hashCode(many));
        show("equals", "a".equals(null), "a".equals(new StringBuilder("a")), "\u0161".equals("a\u0001"));
        attempt("fill past the end", () -> { Arrays.fill(new int[3], 1, 4, 0); return 0; });
        attempt("fill backwards", () -> { Arrays.fill(new byte[3], 2, 1, (byte) 0); return 0; });
        attempt("fill that wraps", () -> { Arrays.fill(new long[3], 2, Integer.MIN_VALUE, 0); return 0; });
        attemptKind("fill nothing", () -> { Arrays.fill((char[]) null, 'a'); return 0; });
        attempt("chars past the end", () -> { "€uro".getChars(0, 4, new char[5], 2); return 0; });
        attempt("latin past the end", () -> { "euro".getChars(0, 4, new char[5], 2); return 0; });
    }
}
