import java.nio.file.Files;
import java.nio.file.Path;

/** Is compiled, collects, works until the profiler has seen much of that, and exits with 7. */
public class Busy {
    static final String OPTION = "-XX:JournalFile=";

    record Pair(long first, long second) {}

    static long mix(long seed) {
        Pair pair = new Pair(seed * 31, seed >>> 7);
        return pair.first() ^ pair.second() + 1;
    }

    static long work(long seed, int turns) {
        for (int i = 0; i < turns; i++) {
            seed = mix(seed);
        }
        return seed;
    }

    public static void main(String[] arguments) throws Exception {
        long seed = 1;
        for (int i = 0; i < 5000; i++) {
            seed = work(seed, 10);
        }
        System.gc();
        Path journal = null;
        for (String word : Files.readString(Path.of("/proc/self/cmdline")).split("\0")) {
            if (word.startsWith(OPTION)) {
                journal = Path.of(word.substring(OPTION.length()));
            }
        }
        long enough = Files.size(journal) + 30_000;
        while (Files.size(journal) < enough) {
            seed = work(seed, 5_000_000);
        }
        System.out.println("done");
        System.exit(7);
    }
}
