import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** Reads good memory until the method has reached its tier, and then the address 8. */
public class Crash {
    static final Unsafe UNSAFE = unsafe();

    static Unsafe unsafe() {
        try {
            Field field = Unsafe.class.getDeclaredField("theUnsafe");
            field.setAccessible(true);
            return (Unsafe) field.get(null);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static int peek(long address) {
        return UNSAFE.getInt(address) + 1;
    }

    static int outer(long address) {
        return peek(address) + 1;
    }

    public static void main(String[] arguments) {
        long good = UNSAFE.allocateMemory(8);
        int sum = 0;
        for (int i = 0; i < 5000; i++) {
            sum += outer(good);
        }
        System.out.println(sum + outer(8));
    }
}
