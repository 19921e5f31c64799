// modes: +collect
import static support.Report.*;

import java.nio.file.Files;
import java.nio.file.Path;

/** Finding native methods, and passing their arguments and results. */
public class NativeMethods {
    static class Inner {
        static native Object under_score\u00e9();
    }

    native String many(byte a, float b, long c, double d, boolean e, float f, char g, double h,
            short i, float j, int k, double l, int[] m, float n, double o, float p, double q, byte r, float s);

    static native boolean asBoolean(long bits);
    static native byte asByte(long bits);
    static native char asChar(long bits);
    static native short asShort(long bits);
    static native int asInt(long bits);
    static native float half(float x);
    static native double half(double x);
    static native int half(String[] x);
    static native int replaced();
    static native int onlyRegistered();
    static native long[] missing(int a, String[][] b);
    static native int register(String name, String descriptor);
    static native int unregister();
    static native void recurse();
    static native int useStack();

    static int useStackAtTheLimit() {
        try {
            return useStackAtTheLimit();
        } catch (StackOverflowError e) {
            return useStack();
        }
    }

    static Object load(String path) {
        System.load(path);
        return "loaded";
    }

    public static void main(String[] args) throws Exception {
        attempt("before loading", () -> replaced());
        System.loadLibrary("NativeMethods");
        show("many", new NativeMethods().many((byte) -1, 2.5f, -3L << 40, 4.5, true, 5.5f, '\uffff',
                6.5, (short) -7, 8.5f, -9, 10.5, new int[11], 12.5f, 13.5, 14.5f, 15.5, (byte) -16, 17.5f));
        long bits = 0x1234_5678_9abc_def2L;
        show("narrow", asBoolean(bits), asBoolean(0x100), asByte(bits), (int) asChar(bits),
                asShort(bits), (long) asInt(bits));
        show("overloads", half(3f), half(5d), half(new String[8]));
        show("mangled", Inner.under_score\u00e9());
        attempt("missing", () -> missing(1, null));

        show("registered", replaced(), register("replaced", "()I"), replaced());
        show("only registered", register("onlyRegistered", "()I"), onlyRegistered());
        show("unregistered", unregister(), replaced());
        attempt("no longer registered", () -> onlyRegistered());
        attempt("wrong descriptor", () -> register("replaced", "(J)I"));
        attempt("not native", () -> register("useStackAtTheLimit", "()I"));

        attemptKind("recursion", () -> { recurse(); return null; });
        show("stack", useStack(), useStackAtTheLimit());
        Thread.ofVirtual().start(() -> show("virtual stack", useStack(), useStackAtTheLimit())).join();

        attemptKind("no such library", () -> load("/no/such/library.so"));
        Path text = Files.writeString(Path.of("libtext.so"), "not a library\n".repeat(10));
        attemptKind("not a library", () -> load(text.toAbsolutePath().toString()));
    }
}
