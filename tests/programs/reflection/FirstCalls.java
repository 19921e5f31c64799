// modes: +collect
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.concurrent.Callable;

/** Reflective calls are the same before their accessors are hot and after. */
public class FirstCalls {
    interface Named {
        default String name() {
            return "default";
        }
    }

    static class Base implements Named {
        final long number;

        Base(long number) {
            this.number = 100 / number;
        }

        private String own() {
            return "base";
        }

        static double sum(byte a, char b, int c, long d, float e, Object f) {
            return a + b + c + d + e;
        }
    }

    static class Derived extends Base {
        Derived() {
            super(1);
        }

        String own() {
            return "derived";
        }

        @Override
        public String name() {
            return "overridden";
        }
    }

    static boolean yes() {
        return true;
    }

    static int small() {
        return 7;
    }

    static void nothing() {}

    static long visibleAccessorFrames() {
        return StackWalker.getInstance(StackWalker.Option.SHOW_HIDDEN_FRAMES).walk(frames -> frames
            .filter(frame -> frame.toString().contains("HandleAccessor.invoke")).count());
    }

    static void fail(Object text) {
        ((String) text).length();
    }

    static void show(Callable<Object> call) {
        try {
            System.out.println(call.call());
        } catch (InvocationTargetException wrapper) {
            System.out.println(wrapper.getCause().getClass());
            showFrames(wrapper.getCause());
        } catch (Exception refusal) {
            System.out.println(refusal);
        }
    }

    static void showFrames(Throwable thrown) {
        for (StackTraceElement frame : thrown.getStackTrace()) {
            System.out.println("  " + frame.getClassName() + "." + frame.getMethodName());
        }
    }

    static Method method(Class<?> owner, String name) {
        for (Method method : owner.getDeclaredMethods()) {
            if (method.getName().equals(name)) {
                return method;
            }
        }
        throw new AssertionError(name);
    }

    public static void main(String[] arguments) throws Exception {
        Method sum = method(Base.class, "sum");
        Method fail = method(FirstCalls.class, "fail");
        Constructor<Base> make = Base.class.getDeclaredConstructor(long.class);
        for (int round = 0; round < 2; round++) {
            show(() -> method(FirstCalls.class, "yes").invoke(null) == Boolean.TRUE);
            show(() -> method(FirstCalls.class, "small").invoke("ignored") == (Object) 7);
            show(() -> method(FirstCalls.class, "nothing").invoke(null, (Object[]) null));
            show(() -> method(FirstCalls.class, "visibleAccessorFrames").invoke(null));
            show(() -> method(Base.class, "own").invoke(new Derived()));
            show(() -> method(Named.class, "name").invoke(new Derived()));
            show(() -> method(Named.class, "name").invoke(new Base(1)));
            show(() -> method(Named.class, "name").invoke("stranger"));
            show(() -> sum.invoke(null, (byte) 1, 'a', (short) 2, 3, 4L, null));
            show(() -> make.newInstance('\n').number);
            show(() -> make.newInstance(0));
            show(() -> fail.invoke(null, 1));
            show(() -> fail.invoke(null, (Object) null));
            show(() -> fail.invoke(null));
            show(() -> sum.invoke(null, 1, 'a', 2, 3, 4, null));
            show(() -> make.newInstance((Object) null));
            show(() -> make.newInstance("text"));
            Method small = method(FirstCalls.class, "small");
            int total = 0;
            for (int i = 0; i < 12_000; i++) {
                total += (Integer) small.invoke(null);
                fail.invoke(null, "");
            }
            System.out.println(total);
        }
    }
}
