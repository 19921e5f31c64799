import com.sun.jna.*;
import java.util.Arrays;

/** Calls the C library through JNA: strings, variadic arguments, structs, errno and a callback. */
public final class JnaJob {
    public interface Order extends Callback {
        int compare(Pointer left, Pointer right);
    }

    @Structure.FieldOrder({"quotient", "remainder"})
    public static class Division extends Structure implements Structure.ByValue {
        public int quotient, remainder;
    }

    public interface C extends Library {
        int snprintf(byte[] buffer, long size, String format, Object... values);

        void qsort(int[] values, long count, long size, Order order);

        Division div(int dividend, int divisor);

        int rmdir(String path) throws LastErrorException;
    }

    public static void main(String[] args) {
        C c = Native.load("c", C.class);
        byte[] buffer = new byte[64];
        c.snprintf(buffer, buffer.length, "%s %d %.3f", "text", 42, Math.PI);
        System.out.println(Native.toString(buffer));
        int[] values = {5, -3, 9, 0, 2};
        c.qsort(values, values.length, Integer.BYTES, (a, b) -> a.getInt(0) - b.getInt(0));
        System.out.println(Arrays.toString(values));
        Division division = c.div(47, 5);
        System.out.println(division.quotient + " " + division.remainder);
        try {
            c.rmdir("absent");
        } catch (LastErrorException e) {
            System.out.println(e.getErrorCode());
        }
    }
}
