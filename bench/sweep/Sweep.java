import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Times the rows of a group. Prints a line for each row and size, which measuring.py reads. */
final class Sweep {
    /** What is timed. Every run must give the same checksum. It is closed when it has been timed. */
    interface Work {
        long run() throws Exception;

        default void close() throws Exception {}
    }

    /** Makes the inputs for a size, which is not timed. */
    interface Setup {
        Work prepare(int size) throws Exception;
    }

    /** HotSpot has optimised a method, and uses intrinsics in it, after about so many calls. */
    static final int HOT_CALLS = 6000;

    private static final int GROWTH = 10;
    private static final String GROUP = System.getProperty("sweep.group");
    private static final Pattern SELECTED = Pattern.compile(System.getProperty("sweep.rows"));
    private static final long NANOS = Long.getLong("sweep.nanos");
    private static final long WARM_UP_NANOS = 4 * NANOS;
    private static final long SETTLING_NANOS = 16 * NANOS;
    /** A VM is warm once compiling and page faults take less than this share of a timing. */
    private static final double WARMING_SHARE = 0.05;
    private static final long PAGE_FAULT_NANOS = 1500;
    private static final int MINOR_FAULTS_FIELD = 7; // after the name: see proc_pid_stat(5)
    private static final Map<String, Double> notes = new TreeMap<>();

    static void row(String name, int size, Setup setup) throws Exception {
        row(name, size, 1, setup);
    }

    /** A row whose runs are so long that warming up by the clock would allow too few of them. */
    static void row(String name, int size, int warmUpRuns, Setup setup) throws Exception {
        if (SELECTED.matcher(GROUP + "/" + name).matches()) {
            measure(name, setup, size, warmUpRuns, WARM_UP_NANOS);
            measure(name, setup, size * GROWTH, 0, 0);
        }
    }

    /** Adds a figure to the row's line of the report: the largest that is noted under its label. */
    static synchronized void note(String label, double value) {
        notes.merge(label, value, Math::max);
    }

    private static void measure(String name, Setup setup, int size, int warmUpRuns, long warmUpNanos)
            throws Exception {
        System.gc();
        resetPeakMemory();
        Work work = setup.prepare(size);
        time(work, warmUpRuns, warmUpNanos);
        Timing timing = timeSettled(work);
        work.close();
        var line = new StringBuilder(name);
        line.append('\t').append(timing.checksum).append('\t').append(timing.nanosPerRun);
        line.append('\t').append(peakKilobytes());
        notes.forEach((label, value) -> line.append('\t').append(label).append('=').append(value));
        System.out.println(line);
    }

    private record Timing(long checksum, double nanosPerRun) {}

    /**
     * Times again while the VM is compiling, or growing its heap back after System.gc(). If that
     * does not end, the best timing counts.
     */
    private static Timing timeSettled(Work work) throws Exception {
        long deadline = System.nanoTime() + SETTLING_NANOS;
        Timing best = null;
        do {
            notes.clear();
            long start = System.nanoTime(), before = warmingNanos();
            Timing timing = time(work, 1, NANOS);
            long elapsed = System.nanoTime() - start;
            if (warmingNanos() - before < WARMING_SHARE * elapsed) return timing;
            if (best == null || timing.nanosPerRun < best.nanosPerRun) best = timing;
        } while (System.nanoTime() < deadline);
        return best;
    }

    private static long warmingNanos() throws IOException {
        String status = Files.readString(Path.of("/proc/self/stat"));
        String[] fields = status.substring(status.lastIndexOf(')') + 1).strip().split(" ");
        return Long.parseLong(fields[MINOR_FAULTS_FIELD]) * PAGE_FAULT_NANOS + compilerNanos();
    }

    /** How long C2's threads have run or waited to: the first two numbers in their schedstat. */
    private static long compilerNanos() {
        long sum = 0;
        for (File task : new File("/proc/self/task").listFiles()) {
            try {
                if (Files.readString(task.toPath().resolve("comm")).startsWith("C2 Compiler")) {
                    String[] times = Files.readString(task.toPath().resolve("schedstat")).split(" ");
                    sum += Long.parseLong(times[0]) + Long.parseLong(times[1]);
                }
            } catch (IOException ended) {
                continue;
            }
        }
        return sum;
    }

    private static Timing time(Work work, int leastRuns, long leastNanos) throws Exception {
        long start = System.nanoTime(), elapsed = 0, checksum = 0;
        int runs = 0;
        for (; runs < leastRuns || elapsed < leastNanos; runs++) {
            long result = work.run();
            if (runs > 0 && result != checksum) {
                throw new IllegalStateException("the checksum changed in run " + runs);
            }
            checksum = result;
            elapsed = System.nanoTime() - start;
        }
        return new Timing(checksum, (double) elapsed / runs);
    }

    /** See proc_pid_clear_refs(5). */
    private static void resetPeakMemory() throws IOException {
        Files.writeString(Path.of("/proc/self/clear_refs"), "5");
    }

    private static String peakKilobytes() throws IOException {
        String status = Files.readString(Path.of("/proc/self/status"));
        int start = status.indexOf("VmHWM:") + "VmHWM:".length();
        return status.substring(start, status.indexOf("kB", start)).strip();
    }
}
