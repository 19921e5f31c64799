import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.eclipse.jdt.core.compiler.batch.BatchCompiler;

/** Compiles a folder of sources with ECJ and lists the class files that it wrote. */
public final class EcjJob {
    public static void main(String[] args) throws Exception {
        String[] options = {
            "-17", "-g", "-proc:none", "-nowarn", "-encoding", "UTF-8", "-d", args[1], args[0]
        };
        if (!BatchCompiler.compile(
                options, new PrintWriter(System.out), new PrintWriter(System.err), null)) {
            System.exit(1);
        }
        Path output = Path.of(args[1]);
        String[] names = output.toFile().list();
        Arrays.sort(names);
        for (String name : names) {
            byte[] bytes = Files.readAllBytes(output.resolve(name));
            System.out.println(name + " " + bytes.length + " " + Arrays.hashCode(bytes));
        }
    }
}
