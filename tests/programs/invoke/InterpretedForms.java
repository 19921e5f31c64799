// options: -Djava.lang.invoke.MethodHandle.COMPILE_THRESHOLD=3
import static java.lang.invoke.MethodType.methodType;
import static support.Report.*;

import java.lang.invoke.*;

/** Lambda forms that the JDK interprets at first, which call invokeBasic through method handles. */
public class InterpretedForms {
    static String join(long first, Object second, double third) { return first + " " + second + " " + third; }

    public static void main(String[] args) throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodHandle join = lookup.findStatic(InterpretedForms.class, "join", methodType(String.class, long.class, Object.class, double.class));
        MethodHandle length = lookup.findVirtual(String.class, "length", methodType(int.class));
        MethodHandle bound = MethodHandles.insertArguments(join, 1, "bound");
        MethodHandle measured = MethodHandles.filterReturnValue(bound, length);
        for (int i = 0; i < 6; i++) show("results", bound.invoke(i, 1f), measured.invokeWithArguments(i << 20, .5));
    }
}
