// A caller-sensitive method sees the same caller whether or not it is inlined into it.
import static support.Report.*;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;

public class InlinedCallers {
    static final class Direct {
        static Class<?> ask() { return MethodHandles.lookup().lookupClass(); }
    }

    static final class Reflective {
        static Class<?> ask(Method lookup) throws Exception {
            return ((MethodHandles.Lookup) lookup.invoke(null)).lookupClass();
        }
    }

    static final class Handled {
        static final MethodHandle LOOKUP = find();

        static MethodHandle find() {
            try {
                var type = MethodType.methodType(MethodHandles.Lookup.class);
                return MethodHandles.lookup().findStatic(MethodHandles.class, "lookup", type);
            } catch (ReflectiveOperationException missing) {
                throw new AssertionError(missing);
            }
        }

        static Class<?> ask() throws Throwable { return ((MethodHandles.Lookup) LOOKUP.invokeExact()).lookupClass(); }
    }

    public static void main(String[] args) throws Throwable {
        Method lookup = MethodHandles.class.getMethod("lookup");
        int wrong = 0;
        for (int i = 0; i < 20_000; i++) {
            if (Direct.ask() != Direct.class || MethodHandles.lookup().lookupClass() != InlinedCallers.class) wrong++;
            if (Reflective.ask(lookup) != Reflective.class || Handled.ask() != Handled.class) wrong++;
        }
        show("wrong callers", wrong);
    }
}
