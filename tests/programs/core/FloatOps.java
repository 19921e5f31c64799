// IEEE 754 arithmetic and comparison: NaN, signed zeros, infinities, subnormals, remainder.
import static support.Report.*;

import module java.base;

public class FloatOps {
    static float[] floats = {
        0f, -0f, 0.1f, -5.5f, Float.MIN_VALUE, Float.MAX_VALUE, Float.NEGATIVE_INFINITY, Float.NaN
    };
    static double[] doubles = {
        0d, -0d, 0.1, -5.5, Double.MIN_VALUE, Double.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NaN
    };

    static double unfused(double a, double b, double c) {
        return a * b + c;
    }

    public static void main(String[] args) {
        for (float a : floats)
            for (float b : floats)
                show(
                        "float",
                        a,
                        b,
                        "->",
                        a + b,
                        a - b,
                        a * b,
                        a / b,
                        a % b,
                        a < b,
                        a <= b,
                        a > b,
                        a >= b,
                        a == b,
                        Math.min(a, b));
        for (double a : doubles)
            for (double b : doubles)
                show(
                        "double",
                        a,
                        b,
                        "->",
                        a + b,
                        a - b,
                        a * b,
                        a / b,
                        a % b,
                        a < b,
                        a <= b,
                        a > b,
                        a >= b,
                        a != b,
                        Math.max(a, b));
        for (double a : doubles)
            show(
                    "unary",
                    -a,
                    -(float) a,
                    0 - a,
                    Math.abs(a),
                    Math.sqrt(a),
                    Math.floor(a),
                    Math.ceil(a),
                    Math.rint(a),
                    Math.round(a),
                    Long.toHexString(Double.doubleToLongBits(a)),
                    Float.floatToIntBits((float) a));
        show("no contraction", unfused(0.1, 10, -1), Math.fma(0.1, 10, -1));
        float big = 16777216f;
        show("single precision", big + 1f + 1f, big + 2f, (double) big + 1);
        show(
                "strict",
                StrictMath.sin(1e22),
                StrictMath.pow(2, -1074),
                StrictMath.log(10),
                StrictMath.exp(1),
                StrictMath.cbrt(-27));
    }
}
