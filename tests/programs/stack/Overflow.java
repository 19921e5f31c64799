import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;

/**
 * StackOverflowError through each kind of frame, repeatedly, on the main thread and on small
 * stacks.
 */
public class Overflow {
    static final Object LOCK = new Object();
    static final Method REFLECTIVE;
    static IntUnaryOperator lambda = n -> Overflow.lambda.applyAsInt(n + 1) + 1;
    static int open;

    static {
        try {
            REFLECTIVE = Overflow.class.getDeclaredMethod("reflective");
        } catch (NoSuchMethodException e) {
            throw new AssertionError(e);
        }
    }

    static int plain(int n) {
        return plain(n + 1) + 1;
    }

    static void tail() {
        tail();
    }

    static void reflective() {
        try {
            REFLECTIVE.invoke(null);
        } catch (ReflectiveOperationException e) {
            throw (Error) e.getCause();
        }
    }

    static synchronized void locked() {
        synchronized (LOCK) {
            locked();
        }
    }

    static void withFinally() {
        open++;
        try {
            withFinally();
        } finally {
            open--;
        }
    }

    static long sumTo(int n) {
        return n == 0 ? 0 : n + sumTo(n - 1);
    }

    static class Initialiser {
        static int value = plain(0);
    }

    static String outcome(Runnable way) {
        try {
            way.run();
            return "returned";
        } catch (Throwable e) {
            return e.getClass().getSimpleName();
        }
    }

    static void all() {
        List<Object> cyclic = new ArrayList<>();
        cyclic.add(cyclic);
        Map<String, Runnable> ways = new LinkedHashMap<>();
        ways.put("plain", () -> plain(0));
        ways.put("tail call", Overflow::tail);
        ways.put("reflective", Overflow::reflective);
        ways.put("lambda", () -> lambda.applyAsInt(0));
        ways.put("synchronized", Overflow::locked);
        ways.put("finally", Overflow::withFinally);
        ways.put("library", cyclic::hashCode);
        System.out.println(Thread.currentThread().getName());
        ways.forEach(
                (name, way) -> {
                    Set<String> seen = new TreeSet<>();
                    for (int round = 0; round < 3; round++) seen.add(outcome(way));
                    System.out.println("  " + name + ": " + seen);
                });
        System.out.println(
                "  locks held "
                        + (Thread.holdsLock(LOCK) || Thread.holdsLock(Overflow.class))
                        + ", finally blocks missed "
                        + open
                        + ", still works "
                        + sumTo(100));
    }

    public static void main(String[] args) throws Exception {
        // Link reflection and its exception while there is still room to initialise their classes.
        Method parse = Integer.class.getMethod("parseInt", String.class);
        for (int i = 0; i < 200; i++) {
            try {
                parse.invoke(null, "x");
            } catch (InvocationTargetException expected) {
            }
        }
        System.out.println("5000 frames fit the default stack: " + sumTo(5_000));
        all();
        for (int kb : new int[] {1, 256}) {
            Thread small = new Thread(null, Overflow::all, kb + " KB asked for", kb << 10);
            small.start();
            small.join();
        }
        Thread large =
                new Thread(
                        null,
                        () -> System.out.println("200000 frames fit 128 MB: " + sumTo(200_000)),
                        "large",
                        128 << 20);
        large.start();
        large.join();
        System.out.println(
                "initialiser: "
                        + outcome(() -> Initialiser.value++)
                        + ", then "
                        + outcome(() -> Initialiser.value++));
        try {
            plain(0);
        } catch (StackOverflowError e) {
            System.out.println(
                    "trace: "
                            + e.getStackTrace().length
                            + " frames of "
                            + e.getStackTrace()[5].getMethodName());
        }
    }
}
