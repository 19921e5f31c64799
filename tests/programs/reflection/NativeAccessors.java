// options: -Djdk.reflect.useNativeAccessorOnly=true
import static support.Report.*;

import java.lang.reflect.*;

/** Reflective calls that the VM makes itself. */
public class NativeAccessors {
    interface Greeter {
        default String greet() { return "default"; }
    }

    abstract static class Base implements Greeter {
        Base() {}
        private String secret() { return "base"; }
        abstract char letter();
    }

    static class Derived extends Base {
        Derived(int divisor) { show("constructed", 1 / divisor); }
        public String secret() { return "derived"; }
        char letter() { return 'd'; }
    }

    static double widen(long whole, float part, CharSequence text) { return whole + part; }

    static void fail() { throw new IllegalStateException("inside"); }

    static void call(Method method, Object receiver, Object... arguments) {
        attempt(method.getName(), () -> {
            try {
                return method.invoke(receiver, arguments);
            } catch (InvocationTargetException e) {
                return "wrapped " + e.getCause();
            }
        });
    }

    public static void main(String[] args) throws Exception {
        Method widen = NativeAccessors.class.getDeclaredMethod("widen", long.class, float.class, CharSequence.class);
        call(widen, null, 'a', (byte) -1, "text");
        call(widen, "ignored", 1, 2L, null);
        call(widen, null, 1.0, 2, null);
        call(widen, null, null, 2, null);
        call(widen, null, "1", 2, null);
        call(widen, null, 1, 2, 3);
        call(widen, null, 1);
        call(NativeAccessors.class.getDeclaredMethod("fail"), null, (Object[]) null);
        Constructor<Derived> constructor = Derived.class.getDeclaredConstructor(int.class);
        for (Object receiver : new Object[] {constructor.newInstance((short) 1), "stranger"}) {
            call(Base.class.getDeclaredMethod("secret"), receiver);
            call(Base.class.getDeclaredMethod("letter"), receiver);
            call(Greeter.class.getMethod("greet"), receiver);
        }
        attemptKind("no receiver", () -> Greeter.class.getMethod("greet").invoke(null));
        attempt("throwing", () -> constructor.newInstance(0));
        attempt("abstract", () -> Base.class.getDeclaredConstructor().newInstance());
    }
}
