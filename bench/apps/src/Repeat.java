import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Arrays;

/**
 * Usage: Repeat END CLASS [ARGUMENT...]. Runs the class's main method again and again until
 * System.nanoTime passes END, and prints that clock after each run in place of the run's output.
 */
public final class Repeat {
    public static void main(String[] args) throws Exception {
        PrintStream clock = System.out;
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        var main = Class.forName(args[1]).getMethod("main", String[].class);
        for (long end = Long.parseLong(args[0]); System.nanoTime() < end; ) {
            main.invoke(null, (Object) Arrays.copyOfRange(args, 2, args.length));
            clock.println(System.nanoTime());
        }
    }
}
