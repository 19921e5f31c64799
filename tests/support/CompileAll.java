import java.util.spi.ToolProvider;

/** Runs javac once for each argument file, so that many compilations share one warm VM. */
public final class CompileAll {
    public static void main(String[] argumentFiles) {
        ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
        for (String file : argumentFiles) {
            System.out.println(javac.run(System.err, System.err, "@" + file));
        }
    }
}
