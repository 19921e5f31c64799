// The routines for BigInteger and Math.
import static support.Report.*;
import static support.Tally.*;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.Random;

public class Arithmetic {
    static final Random random = new Random(2);
    static final double[] SPECIAL = {
        0, -0.0, 1, -1, 27, 1000, 1e22, 1e-5, 1e-300, Double.MIN_VALUE, Double.MIN_NORMAL, -Double.MAX_VALUE,
        Double.NaN, 1 / 0.0, -1 / 0.0,
    };

    public static void main(String[] args) {
        bigIntegers();
        for (double x : SPECIAL) {
            show("special", x, (float) Math.log10(x), (float) Math.cbrt(x), (float) Math.tanh(x));
            for (double y : SPECIAL) {
                for (double z : new double[] {
                    x % y, (float) x % (float) y, Math.min(x, y), Math.max(x, y), Math.min((float) x, (float) y),
                    Math.max((float) x, (float) y),
                }) add(Double.doubleToLongBits(z));
            }
        }
        line("pairs");
        for (int n = 0; n <= 22; n++) add(Double.doubleToLongBits(Math.log10(Double.parseDouble("1e" + n))));
        for (int n = -40; n <= 40; n++) add(Double.doubleToLongBits(Math.cbrt(n * n * n)));
        line("exact results");
        accuracy();
        for (int i = 0; i < 2000; i++) {
            long a = random.nextLong(), b = random.nextLong();
            add(Long.reverse(a) + Integer.reverse((int) b));
            add(Long.compress(a, b) + 3 * Long.expand(a, b));
            add(Integer.compress((int) a, (int) b) + 3L * Integer.expand((int) a, (int) b));
            double divisor = random.nextGaussian(), dividend = divisor * (a >> i % 64);
            add(Double.doubleToLongBits(dividend % divisor) + Double.doubleToLongBits(a % divisor));
        }
        line("bits and remainders");
        for (long a : new long[] {-1, 46_341, Integer.MIN_VALUE, 3_037_000_500L, Long.MIN_VALUE}) {
            attempt("exact", () -> Math.multiplyExact(a, a) + " " + Math.multiplyExact(a, -1L));
            attempt("exact", () -> Math.multiplyExact((int) a, (int) -a));
        }
    }

    static void bigIntegers() {
        int[] sizes = {33, 64, 65, 96, 160, 511, 1024, 2500, 20_000};
        for (int bits : sizes) {
            BigInteger ones = BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE);
            for (BigInteger a : new BigInteger[] {ones, new BigInteger(bits, random)}) {
                add(a.multiply(a).toByteArray());
                add(a.pow(3).toByteArray());
                for (int other : sizes) {
                    BigInteger b = new BigInteger(other, random).setBit(0);
                    add(a.multiply(b).hashCode());
                    add(a.shiftLeft(other).hashCode() + a.negate().shiftRight(other / 9).hashCode());
                    if (other < 20_000) add(a.modPow(BigInteger.valueOf(0x1234567), b).hashCode());
                }
                if (bits < 20_000) add(a.shiftRight(1).modPow(BigInteger.valueOf(1001), ones).hashCode());
            }
        }
        line("BigInteger");
    }

    /** The last bit is left open, so the results are held to the specification instead. */
    static void accuracy() {
        int wrong = 0;
        for (int i = 0; i < 1500; i++) {
            double x = i % 3 == 0 ? 1 + random.nextGaussian() / 64 : Math.scalb(random.nextDouble(), i % 60 - 40);
            if (ulps(Math.log10(x), StrictMath.log10(x)) > 2 || ulps(Math.tanh(-x), StrictMath.tanh(-x)) > 3) wrong++;
            if (Math.log10(x) > Math.log10(Math.nextUp(x)) || Math.tanh(x) > 1) wrong++;
            double root = Math.cbrt(x);
            if (i % 10 == 0 && (cubeAbove(Math.nextDown(root), x) || !cubeAbove(Math.nextUp(root), x))) wrong++;
        }
        show("results outside the specification", wrong);
    }

    static double ulps(double a, double b) {
        return Math.abs(a - b) / Math.ulp(b);
    }

    static boolean cubeAbove(double root, double x) {
        return new BigDecimal(root).pow(3, MathContext.DECIMAL128).compareTo(new BigDecimal(x)) > 0;
    }
}
