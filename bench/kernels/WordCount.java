import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** HashMap and String: splitting, case folding, hashing, concatenating, comparing and sorting. */
final class WordCount implements Kernel {
    private static final String[] SYLLABLES =
            "ka Lo mi ren Sta vor ul pe tri on Bel dra".split(" ");

    @Override
    public long run(int size, long seed) {
        Rng rng = new Rng(seed);
        String[] vocabulary = new String[2000];
        for (int i = 0; i < vocabulary.length; i++) {
            vocabulary[i] = "";
            for (int n = 1 + rng.nextInt(4); n > 0; n--)
                vocabulary[i] += SYLLABLES[rng.nextInt(SYLLABLES.length)];
        }
        Map<String, Integer> counts = new HashMap<>();
        Map<String, List<Integer>> linesByPair = new HashMap<>();
        String[] words = new String[12];
        for (int line = 0; line < size; line++) {
            for (int i = 0; i < words.length; i++)
                words[i] = vocabulary[rng.nextInt(1 + rng.nextInt(2000))];
            String previous = "";
            for (String token : String.join(" ", words).split(" ")) {
                String word = token.toLowerCase(Locale.ROOT);
                counts.put(word, counts.getOrDefault(word, 0) + 1);
                if (previous.endsWith("a") || word.contains("ren")) {
                    linesByPair
                            .computeIfAbsent(previous + " " + word, key -> new ArrayList<>())
                            .add(line);
                }
                previous = word;
            }
        }
        List<String> sorted = new ArrayList<>(counts.keySet());
        sorted.sort(null);
        long sum = linesByPair.hashCode();
        for (String word : sorted) sum = sum * 31 + word.hashCode() + counts.get(word);
        return sum;
    }
}
