package support;

/** Folds many results into one line, by arithmetic that no intrinsic stands in for. */
public final class Tally {
    private static long hash, count;

    public static void add(long value) {
        hash = (hash ^ value) * 0x9E3779B97F4A7C15L;
        hash ^= hash >>> 29;
        count++;
    }

    public static void add(byte[] values) {
        for (byte value : values) add(value);
    }

    public static void add(CharSequence text) {
        for (int i = 0; i < text.length(); i++) add(text.charAt(i));
    }

    /** Prints what was added since the last line. */
    public static void line(String label) {
        System.out.println(label + ": " + count + " values, " + Long.toHexString(hash));
        hash = count = 0;
    }
}
