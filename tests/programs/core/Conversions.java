// Primitive conversions: saturation, rounding, sign extension, and narrow fields and arrays.
import static support.Report.*;

import module java.base;

public class Conversions {
    static byte staticByte;
    static char staticChar;
    byte b;
    short s;
    char c;
    boolean z;
    float f;
    long j;

    public static void main(String[] args) {
        for (double d :
                new double[] {
                    Double.NaN,
                    -0.0,
                    0.999,
                    -1.5,
                    255.9,
                    65536.5,
                    2147483647.5,
                    2147483648.0,
                    -2147483649.0,
                    0x1p63,
                    -0x1p63,
                    1e39,
                    1e-46,
                    Double.NEGATIVE_INFINITY
                }) {
            float f = (float) d;
            show(
                    "from double",
                    d,
                    (int) d,
                    (long) d,
                    f,
                    (int) f,
                    (long) f,
                    (double) f,
                    (byte) d,
                    (short) f,
                    (int) (char) d);
        }
        for (long j :
                new long[] {
                    -1,
                    128,
                    0x8000,
                    16777217,
                    0x80000000L,
                    (1L << 53) + 1,
                    0x4000004000000001L,
                    Long.MAX_VALUE,
                    Long.MIN_VALUE
                }) {
            int i = (int) j;
            show(
                    "from long",
                    j,
                    i,
                    (long) i,
                    (float) j,
                    (double) j,
                    (float) i,
                    (double) i,
                    (byte) i,
                    (short) i,
                    (int) (char) i);
        }
        Conversions o = new Conversions();
        show("defaults", o.b, o.s, (int) o.c, o.z, o.f, o.j);
        o.b += 200;
        o.s -= 40000;
        o.c--;
        o.z ^= true;
        o.f += 1e40;
        o.j += 1e30;
        staticByte = -1;
        staticByte >>>= 4;
        staticChar -= 2;
        show("fields", o.b, o.s, (int) o.c, o.z, o.f, o.j, staticByte, (int) staticChar);
        byte[] bytes = {127, 1};
        short[] shorts = {-32768, 2};
        char[] chars = {0, 3};
        bytes[0]++;
        shorts[0]--;
        chars[0]--;
        show("elements", bytes[0], bytes[1], shorts[0], shorts[1], (int) chars[0], (int) chars[1]);
        show(
                "boxes",
                Integer.valueOf(127) == Integer.valueOf(127),
                Long.valueOf(1).equals(1),
                Double.valueOf(0.0).equals(-0.0));
    }
}
