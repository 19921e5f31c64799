// options: -Djava.lang.invoke.MethodHandle.COMPILE_THRESHOLD=127
// Lambda forms that the JDK interprets reach invokeBasic through a method handle.
import static support.Report.*;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

public class InterpretedForms {
    static String join(int a, long b, double c, String d) {
        return new StringBuilder().append(a).append(b).append(c).append(d).toString();
    }

    public static void main(String[] args) throws Throwable {
        var lookup = MethodHandles.lookup();
        var type = MethodType.methodType(String.class, int.class, long.class, double.class, String.class);
        MethodHandle negate = lookup.findStatic(Math.class, "negateExact", MethodType.methodType(long.class, long.class));
        MethodHandle filtered = MethodHandles.filterArguments(lookup.findStatic(InterpretedForms.class, "join", type), 1, negate);
        MethodHandle bound = MethodHandles.insertArguments(filtered, 3, "!");
        for (int i = 0; i < 200; i++) {
            String result = (String) bound.invokeExact(i, 2L, 0.5);
            if (i % 50 == 0) show("joined", result);
        }
    }
}
