// User-defined class loaders, run-time packages and hidden classes.
import static support.Report.*;

import module java.base;

public class Loaders {
    public static class Plugin implements Supplier<String> {
        static int instances;

        public Plugin() {
            instances++;
        }

        public String get() {
            return "instances=" + instances;
        }
    }

    public static class Neighbour implements Supplier<String> {
        public String get() {
            return packagePrivate();
        }
    }

    static String packagePrivate() {
        return "reached";
    }

    static byte[] bytes(String name) throws IOException {
        try (InputStream in = Loaders.class.getResourceAsStream(name + ".class")) {
            return in.readAllBytes();
        }
    }

    static class Isolated extends ClassLoader {
        Isolated(String name) {
            super(name, Loaders.class.getClassLoader());
        }

        Class<?> define(String name, String file) throws IOException {
            byte[] b = bytes(file);
            return defineClass(name, b, 0, b.length);
        }
    }

    static Supplier<?> make(Class<?> c) throws Exception {
        return (Supplier<?>) c.getConstructor().newInstance();
    }

    public static void main(String[] args) throws Throwable {
        ClassLoader app = Loaders.class.getClassLoader();
        show(
                "built in",
                app.getName(),
                app.getParent().getName(),
                app.getParent().getParent(),
                String.class.getClassLoader(),
                java.sql.Date.class.getClassLoader().getName());
        Isolated one = new Isolated("one"), two = new Isolated("two");
        String plugin = "Loaders$Plugin";
        Class<?> a = one.define(plugin, plugin), b = two.define(null, plugin);
        show(
                "namespaces",
                a == b,
                a.getName().equals(b.getName()),
                make(a).get(),
                make(a).get(),
                make(b).get(),
                Plugin.instances);
        show(
                "lookup",
                Class.forName(plugin, false, one) == a,
                Class.forName("[[L" + plugin + ";", false, two).getClassLoader().getName());
        attemptKind("cast across loaders", () -> (Plugin) make(a));
        attemptKind("defined twice", () -> one.define(plugin, plugin));
        attemptKind("wrong name", () -> one.define("Other", plugin));
        attempt("reserved package", () -> one.define("java.lang.Other", plugin));
        attempt("absent", () -> Class.forName("no.such.Type"));
        attemptKind(
                "other run-time package", () -> make(one.define(null, "Loaders$Neighbour")).get());
        attemptKind("same run-time package", () -> new Neighbour().get());
        Class<?> hidden =
                MethodHandles.lookup()
                        .defineHiddenClass(
                                bytes(plugin), true, MethodHandles.Lookup.ClassOption.NESTMATE)
                        .lookupClass();
        show(
                "hidden",
                hidden.isHidden(),
                hidden.getName().startsWith(plugin + "/"),
                hidden.getCanonicalName(),
                hidden.getNestHost(),
                make(hidden).get(),
                Plugin.instances);
        attemptKind("hidden by name", () -> Class.forName(hidden.getName()));
        try (URLClassLoader url =
                new URLClassLoader(
                        new URL[] {
                            Loaders.class.getProtectionDomain().getCodeSource().getLocation()
                        },
                        null)) {
            show(
                    "url",
                    make(url.loadClass(plugin)).get(),
                    url.loadClass(plugin).getClassLoader() == url);
        }
    }
}
