import java.util.Random;

/** Inputs for rows. The same size always gives the same input. */
final class Inputs {
    static Random random() {
        return new Random(42);
    }

    static byte[] bytes(int size) {
        byte[] bytes = new byte[size];
        random().nextBytes(bytes);
        return bytes;
    }

    static int[] ints(int size) {
        return random().ints(size).toArray();
    }

    /** Lower-case words with a space between them. */
    static String text(int length) {
        Random random = random();
        var text = new StringBuilder();
        while (text.length() < length) {
            text.append(random.nextInt(7) == 0 ? ' ' : (char) ('a' + random.nextInt(26)));
        }
        return text.toString();
    }

    /** The same, in two bytes a character. */
    static String wideText(int length) {
        return text(length).replace('q', 'λ');
    }

    static String[] words(int count) {
        Random random = random();
        String text = text(4096).replace(' ', 'e');
        String[] words = new String[count];
        for (int i = 0; i < count; i++) {
            int start = random.nextInt(4000);
            words[i] = text.substring(start, start + 3 + random.nextInt(18));
        }
        return words;
    }

    /** A checksum that costs little beside the work that made the array. */
    static long sample(byte[] bytes) {
        int length = bytes.length;
        return ((length * 257L + bytes[0]) * 257 + bytes[length / 2]) * 257 + bytes[length - 1];
    }
}
