// options: --add-opens java.base/java.util=ALL-UNNAMED -Dgreeting=hello -ea
// The boot layer, encapsulation, services, the run-time image, and launcher options.
import static support.Report.*;

import module java.base;

public class Modules {
    public static void main(String[] args) throws Exception {
        Module base = Object.class.getModule(),
                self = Modules.class.getModule(),
                sql = java.sql.Date.class.getModule();
        show(
                "names",
                base,
                sql,
                self.isNamed(),
                int[].class.getModule(),
                base.getLayer() == ModuleLayer.boot(),
                self.getLayer());
        show("reads", self.canRead(sql), sql.canRead(base), base.canRead(sql), sql.canRead(self));
        show(
                "exports",
                base.isExported("java.lang"),
                base.isExported("jdk.internal.misc", self),
                base.isOpen("java.lang", self),
                base.isOpen("java.util", self),
                base.isOpen("java.util"));
        show(
                "requires",
                sql.getDescriptor().requires().stream()
                        .map(ModuleDescriptor.Requires::name)
                        .sorted()
                        .toList(),
                new TreeSet<>(sql.getPackages()));
        Field elements = ArrayList.class.getDeclaredField("elementData");
        elements.setAccessible(true);
        show(
                "opened",
                ((Object[]) elements.get(new ArrayList<>(7))).length,
                String.class.getDeclaredField("value").trySetAccessible());
        attemptKind(
                "not exported",
                () -> Class.forName("jdk.internal.misc.VM").getMethod("isBooted").invoke(null));
        show(
                "by module",
                Class.forName(sql, "java.sql.Time"),
                Class.forName(sql, "java.lang.String"),
                String.class.getPackage());
        show(
                "services",
                ServiceLoader.load(FileSystemProvider.class).stream()
                        .map(provider -> provider.get().getScheme())
                        .sorted()
                        .toList());
        show(
                "image",
                Object.class.getResource("Object.class"),
                Files.isRegularFile(
                        FileSystems.getFileSystem(URI.create("jrt:/"))
                                .getPath("/modules/java.sql/module-info.class")));
        show(
                "properties",
                System.getProperty("greeting"),
                Runtime.version().feature(),
                System.getProperty("java.class.version"),
                System.getProperty("java.vm.specification.version"));
        attempt(
                "assertions",
                () -> {
                    assert args.length > 0 : "enabled";
                    return "disabled";
                });
        show("system assertions", String.class.desiredAssertionStatus());
    }
}
