import java.lang.foreign.*;
import java.lang.invoke.*;

public class Work {
    static long step(long sum, int i) { return sum * 31 + i % 7; }

    public static long run() {
        long sum = 0;
        for (int i = 0; i < 100_000; i++) sum = step(sum, i) % 1_000_003;
        return sum;
    }

    /** A function pointer to Java needs code of its own. */
    static long throughPointer() throws Throwable {
        var shape = FunctionDescriptor.of(ValueLayout.JAVA_LONG);
        var run = MethodHandles.lookup().findStatic(Work.class, "run", shape.toMethodType());
        var pointer = Linker.nativeLinker().upcallStub(run, shape, Arena.global());
        return (long) Linker.nativeLinker().downcallHandle(pointer, shape).invokeExact();
    }

    public static void main(String[] arguments) throws Throwable {
        System.out.println("sum " + (arguments.length == 0 ? run() : throughPointer()));
    }
}
