package support;

/** How test programs print what they observe, one labelled line at a time. */
public final class Report {
    public interface Action {
        Object run() throws Throwable;
    }

    private Report() {}

    public static void show(String label, Object... values) {
        StringBuilder line = new StringBuilder(label).append(':');
        for (Object value : values) line.append(' ').append(value);
        System.out.println(line);
    }

    /** Prints the result, or the exception with its message. */
    public static void attempt(String label, Action action) {
        try {
            show(label, action.run());
        } catch (Throwable e) {
            show(label, e);
        }
    }

    /** Prints the result, or only the kind of exception: its wording is up to the VM. */
    public static void attemptKind(String label, Action action) {
        try {
            show(label, action.run());
        } catch (Throwable e) {
            show(label, e.getClass().getName());
        }
    }

    /** The frames of the program itself in a stack trace, as method:line. */
    public static String frames(Throwable e) {
        StringBuilder out = new StringBuilder();
        for (StackTraceElement frame : e.getStackTrace()) {
            String method = frame.getMethodName();
            if (frame.getModuleName() != null || method.startsWith("lambda$")) continue;
            out.append('[').append(method).append(':').append(frame.getLineNumber()).append(']');
        }
        return out.toString();
    }
}
