/** A JNI library with state. */
public class Counter {
    public static void load(String path) { System.load(path); }
    public static native int next();
}
