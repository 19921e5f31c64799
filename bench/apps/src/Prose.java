import java.util.Random;

/** Repeatable filler text, with a few common words and many rare ones. */
final class Prose {
    private static final String[] COMMON =
            ("the of and river engine market winter garden signal harbour running "
                            + "painted bridges quiet yellow café letters station measured forest copper naïve travels")
                    .split(" ");
    private static final String[] SYLLABLES =
            "ba cor den fi gal hu jo lin mer no pra sil tu ven".split(" ");

    private final Random random = new Random(7);

    int number(int bound) {
        return random.nextInt(bound);
    }

    String word() {
        if (number(4) > 0) return COMMON[number(1 + number(COMMON.length))];
        StringBuilder word = new StringBuilder();
        for (int n = 2 + number(3); n > 0; n--) word.append(SYLLABLES[number(SYLLABLES.length)]);
        return word.toString();
    }

    String words(int count) {
        StringBuilder text = new StringBuilder(word());
        for (int i = 1; i < count; i++) text.append(' ').append(word());
        return text.toString();
    }
}
