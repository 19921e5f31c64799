// Every int and long operator on the values at the edges of their ranges.
import static support.Report.*;

import module java.base;

public class IntegerOps {
    static int[] ints = {0, 1, -1, 7, -33, 65536, Integer.MAX_VALUE, Integer.MIN_VALUE};
    static long[] longs = {0, 1, -1, 63, -65, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE};

    public static void main(String[] args) {
        for (int a : ints)
            for (int b : ints) {
                show(
                        "int", a, b, "->", a + b, a - b, a * b, a & b, a | b, a ^ b, a << b, a >> b,
                        a >>> b, a < b, a >= b, a == b);
                try {
                    show("  div", a / b, a % b);
                } catch (ArithmeticException e) {
                    show("  div", e.getMessage());
                }
            }
        for (long a : longs)
            for (long b : longs) {
                show(
                        "long", a, b, "->", a + b, a - b, a * b, a & b, a | b, a ^ b, a << b,
                        a >> b, a >>> b, a > b, a <= b, a != b);
                try {
                    show("  rem", a % b, a / b);
                } catch (ArithmeticException e) {
                    show("  rem", e.getMessage());
                }
            }
        for (int a : ints) {
            int up = a, down = a, far = a;
            up += 127;
            down -= 128;
            far += 32767;
            far -= 129;
            show(
                    "unary", -a, ~a, up, down, far, a / 8, a % 8, a / -1, a < 0, a > 0, a <= 0,
                    a >= 0, a != 0);
        }
        for (long a : longs)
            show("unary", -a, ~a, a / 10, a % 10, a / -1, Math.abs(a), Math.multiplyHigh(a, a));
        show(
                "constants",
                -1,
                0,
                5,
                6,
                -128,
                127,
                128,
                -32768,
                32767,
                32768,
                0L,
                1L,
                2L,
                0f,
                1f,
                2f,
                0d,
                1d);
    }
}
