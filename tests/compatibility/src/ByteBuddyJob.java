import static net.bytebuddy.matcher.ElementMatchers.*;

import java.lang.reflect.Method;
import java.util.*;
import java.util.concurrent.Callable;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.implementation.MethodDelegation;
import net.bytebuddy.implementation.bind.annotation.*;

/** Generates a subclass of ArrayList that logs its calls, as mocking libraries do. */
public final class ByteBuddyJob {
    public static final class Logger {
        @RuntimeType
        public static Object log(
                @Origin Method method,
                @AllArguments Object[] arguments,
                @SuperCall Callable<?> original)
                throws Exception {
            System.out.println(method.toGenericString() + " " + Arrays.toString(arguments));
            return original.call();
        }
    }

    public static void main(String[] args) throws Exception {
        List<String> list =
                new ByteBuddy()
                        .subclass(ArrayList.class)
                        .method(namedOneOf("add", "remove", "size"))
                        .intercept(MethodDelegation.to(Logger.class))
                        .make()
                        .load(ByteBuddyJob.class.getClassLoader())
                        .getLoaded()
                        .getConstructor()
                        .newInstance();
        list.add("second");
        list.add(0, "first");
        list.remove("second");
        System.out.println(list.size() + " " + list);
    }
}
