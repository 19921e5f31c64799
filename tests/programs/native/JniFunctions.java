// options: -Xmx128m
import static support.Report.*;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** The functions that native code calls. The test itself is in JniFunctions.c. */
public class JniFunctions {
    interface Named {
        int CONSTANT = 5;

        default String name() { return "default"; }
    }

    static class Lazy {
        static { show("initialising", "Lazy"); }
    }

    static class Base implements Named {
        boolean Z; byte B; char C; short S; int I; long J; float F; double D; Object L;
        static boolean sharedZ; static byte sharedB; static char sharedC; static short sharedS;
        static int sharedI; static long sharedJ; static float sharedF; static double sharedD;
        static Object sharedL;
        int hidden;

        Base(long value) {
            if (value < 0) throw new IllegalArgumentException("negative");
            J = value;
        }

        boolean echoBoolean(boolean x) { return x; }
        byte echoByte(byte x) { return x; }
        char echoChar(char x) { return x; }
        short echoShort(short x) { return x; }
        int echoInt(int x) { return x; }
        long echoLong(long x) { return x; }
        float echoFloat(float x) { return x; }
        double echoDouble(double x) { return x; }
        Object echoObject(Object x) { return x; }
        void print(int x) { show("base", x); }
        private String secret() { return "base's secret"; }

        static boolean staticBoolean(boolean x) { return x; }
        static byte staticByte(byte x) { return (byte) (x * 2); }
        static char staticChar(char x) { return (char) (x + 2); }
        static short staticShort(short x) { return (short) (x * 2); }
        static int staticInt(int x) { return x * 2; }
        static long staticLong(long x) { return x * 2; }
        static float staticFloat(float x) { return x * 2; }
        static double staticDouble(double x) { return x * 2; }
        static Object staticObject(Object x) { return "static " + x; }
        static void printStatic(int x) { show("static", x); }

        @Override
        public String toString() {
            return Arrays.asList(Z, B, (int) C, S, I, J, F, D, L).toString();
        }
    }

    static class Sub extends Base {
        static int hidden;

        Sub() { super(0); }

        @Override boolean echoBoolean(boolean x) { return !x; }
        @Override byte echoByte(byte x) { return (byte) (x + 1); }
        @Override char echoChar(char x) { return (char) (x + 1); }
        @Override short echoShort(short x) { return (short) (x + 1); }
        @Override int echoInt(int x) { return x + 1; }
        @Override long echoLong(long x) { return x + 1; }
        @Override float echoFloat(float x) { return x + 1; }
        @Override double echoDouble(double x) { return x + 1; }
        @Override Object echoObject(Object x) { return "sub " + x; }
        @Override void print(int x) { show("sub", x); }
        @Override public String name() { return "sub"; }
        String secret() { return "sub's secret"; }
    }

    static native void classes(byte[] file, ClassLoader loader);
    static native void members(Class<?> sub);
    static native void calls(Class<?> base, Base sub);
    static native void fields(Class<?> base, Base sub);
    static native void strings(String text);
    static native void arrays();
    static native void buffers(Object heap, Object direct);
    static native void references();
    static native void checkWeak();
    static native void exceptions(Throwable given);
    static synchronized native void monitors(Object lock);
    static native boolean isVirtual(Object thread);
    static native void invocation();

    static void note(String label, Object value) {
        show(label, Arrays.deepToString(new Object[] {value}));
    }

    static void collect() { System.gc(); }

    static String many(byte a, float b, long c, double d, boolean e, float f, char g, double h,
            short i, float j, int k, double l, String m, float n, double o, float p, double q, int[] r) {
        return Arrays.asList(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r).toString();
    }

    static Thread attached;

    static void onAttachedThread() {
        attached = Thread.currentThread();
        show("thread", attached.getName(), attached.isDaemon(), attached.getThreadGroup().getName());
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("JniFunctions");
        byte[] file = JniFunctions.class.getResourceAsStream("JniFunctions$Lazy.class").readAllBytes();
        classes(file, new ClassLoader(null) {});
        members(Sub.class);
        Sub sub = new Sub();
        calls(Base.class, sub);
        fields(Base.class, sub);
        show("fields", sub, Base.sharedZ, Base.sharedB, (int) Base.sharedC, Base.sharedS,
                Base.sharedI, Base.sharedJ, Base.sharedF, Base.sharedD, Base.sharedL);
        strings("pl\u00e4in");
        strings("a\0\u20ac\ud83d\ude00");
        arrays();
        var ints = ByteBuffer.allocateDirect(12).order(ByteOrder.nativeOrder()).asIntBuffer();
        buffers(ByteBuffer.allocate(4), ints.put(0, 77));
        references();
        for (int i = 0; i < 2; i++) {
            collect();
            checkWeak();
        }
        try {
            exceptions(new ArithmeticException("given"));
        } catch (IllegalStateException e) {
            show("caught", e, e.getStackTrace()[0]);
        }
        monitors(new Object());
        Thread virtual = Thread.ofVirtual().start(() -> show("virtual", isVirtual(Thread.currentThread())));
        virtual.join();
        show("not virtual", isVirtual(Thread.currentThread()), isVirtual(null));
        invocation();
        synchronized (JniFunctions.class) {
            show("after detaching", attached.getState());
        }
    }
}
