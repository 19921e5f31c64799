// The verifier accepts every class of java.base, which it is normally spared.
// options: -Xverify:all
// modes: -loop -mixed -batch
import module java.base;
import static support.Report.*;

public class VerifiedLibrary {
    public static void main(String[] args) throws IOException {
        Path root = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules/java.base");
        int linked = 0;
        for (Path path : Files.walk(root).toList()) {
            String file = root.relativize(path).toString();
            if (!file.endsWith(".class") || file.equals("module-info.class")) continue;
            try {
                Class.forName(file.replace(".class", "").replace('/', '.'), false, null).getConstructors();
                linked++;
            } catch (LinkageError | ClassNotFoundException e) {
                show(file, e);
            }
        }
        show("linked thousands", linked > 5000);
    }
}
