import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** Compiled code sees through constant reflective objects and layouts, and keeps their checks. */
public class ConstantReflection {
    static final int TURNS = 40_000;
    static final Method DIVIDE;
    static final Constructor<ConstantReflection> MAKE;
    static final Field VALUE;

    static {
        try {
            DIVIDE = ConstantReflection.class.getDeclaredMethod("divide", int.class);
            MAKE = ConstantReflection.class.getDeclaredConstructor(int.class);
            VALUE = ConstantReflection.class.getDeclaredField("value");
        } catch (ReflectiveOperationException missing) {
            throw new AssertionError(missing);
        }
    }

    int value;

    ConstantReflection(int value) {
        this.value = value;
    }

    int divide(int divisor) {
        return value / divisor;
    }

    static int reflect(Object value, Object divisor) throws ReflectiveOperationException {
        Object made = MAKE.newInstance(value);
        VALUE.setInt(made, VALUE.getInt(made) + 1000);
        return (Integer) DIVIDE.invoke(made, divisor);
    }

    static int read(MemorySegment segment, long index) {
        return segment.getAtIndex(JAVA_INT, index);
    }

    static void report(Object value, Object divisor) throws ReflectiveOperationException {
        try {
            System.out.println(reflect(value, divisor));
        } catch (InvocationTargetException | IllegalArgumentException thrown) {
            System.out.println(thrown + (thrown.getCause() instanceof ArithmeticException ? " by zero" : ""));
        }
    }

    static void report(MemorySegment segment, long index) {
        try {
            System.out.println(read(segment, index));
        } catch (RuntimeException thrown) {
            System.out.println(thrown.getClass());
        }
    }

    public static void main(String[] arguments) throws ReflectiveOperationException {
        Arena arena = Arena.ofConfined();
        MemorySegment segment = arena.allocateFrom(JAVA_INT, 1, 2, 3, 4);
        long sum = 0;
        for (int i = 0; i < TURNS; i++) sum += reflect(i, i % 7 + 1) + read(segment, i % 4);
        System.out.println(sum);
        report((short) 5, 'a');
        report(5, 0);
        report(5, "text");
        report(5L, 1);
        report(segment, 4);
        report(segment.asSlice(1), 0);
        arena.close();
        report(segment, 0);
    }
}
