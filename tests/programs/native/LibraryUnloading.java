import static support.Report.*;

import java.net.URL;
import java.net.URLClassLoader;
import java.util.function.IntSupplier;

/** A library belongs to one class loader, and goes when that loader does. */
public class LibraryUnloading {
    public static class Plugin implements IntSupplier {
        static { System.loadLibrary("LibraryUnloading"); }

        @Override
        public native int getAsInt();
    }

    static IntSupplier newPlugin() throws Exception {
        URL[] path = {LibraryUnloading.class.getProtectionDomain().getCodeSource().getLocation()};
        Class<?> plugin = new URLClassLoader(path, null).loadClass("LibraryUnloading$Plugin");
        return (IntSupplier) plugin.getConstructor().newInstance();
    }

    static void useAndDrop() throws Exception {
        IntSupplier first = newPlugin();
        attemptKind("second loader", LibraryUnloading::newPlugin);
        show("loads", first.getAsInt());
    }

    public static void main(String[] args) throws Exception {
        useAndDrop();
        for (int i = 0; i < 500 && !Boolean.getBoolean("unloaded"); i++) {
            System.gc();
            Thread.sleep(10);
        }
        show("unloaded", Boolean.getBoolean("unloaded"));
        show("loads afresh", newPlugin().getAsInt());
    }
}
