import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.function.BinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongUnaryOperator;

public class Numbers {
    public static void main(String[] args) throws Exception {
        Sweep.row("sin, cos, tan", 2000, doubles(x -> Math.sin(x) + Math.cos(x) + Math.tan(x)));
        Sweep.row("exp, log, pow", 2000, doubles(x -> Math.exp(x) + Math.log(x) + Math.pow(x, x)));
        Sweep.row("log10, cbrt, tanh", 2000,
                doubles(x -> Math.log10(x) + Math.cbrt(x) + Math.tanh(x)));
        Sweep.row("atan2, hypot", 2000, doubles(x -> Math.atan2(x, 2) + Math.hypot(x, 3)));
        Sweep.row("StrictMath", 2000, doubles(x -> StrictMath.sin(x) + StrictMath.pow(x, 1.5)));
        Sweep.row("rounding", 10_000,
                doubles(x -> Math.floor(x) + Math.ceil(x) + Math.rint(x) + Math.round(x)));
        Sweep.row("min, max, fma", 10_000,
                doubles(x -> Math.fma(Math.min(x, 3), Math.max(x, 2), Math.signum(x - 1))));
        Sweep.row("remainder", 2000, doubles(x -> x * 1000 % 7));
        Sweep.row("bits", 10_000, longs(x -> Long.bitCount(x) + Long.numberOfLeadingZeros(x)
                + Long.reverse(x) + Long.rotateLeft(x, 9) + Long.highestOneBit(x)));
        Sweep.row("compress, expand", 10_000,
                longs(x -> Long.compress(x, x >>> 3) + Integer.expand((int) x, (int) (x >> 9))));
        Sweep.row("exact, unsigned", 10_000, longs(x -> Math.multiplyExact(x >> 20, 1000L)
                + Math.addExact(x >> 2, x >> 3) + Long.remainderUnsigned(x, x >>> 40 | 1)));
        Sweep.row("BigInteger multiply", 2000, big(BigInteger::multiply));
        Sweep.row("BigInteger square", 2000, big((a, b) -> a.multiply(a)));
        Sweep.row("BigInteger divide", 2000, big((a, b) -> a.shiftLeft(a.bitLength()).divide(b)));
        Sweep.row("BigInteger shift, add", 20_000,
                big((a, b) -> a.shiftLeft(13).add(b.shiftRight(7))));
        Sweep.row("BigInteger modPow", 256, big((a, b) -> a.modPow(a, b.setBit(0))));
        Sweep.row("BigInteger text", 2000, big((a, b) -> new BigInteger(a.toString())));
        Sweep.row("BigDecimal money", 1000, size -> () -> interest(size));
        Sweep.row("BigDecimal sqrt", 100,
                size -> () -> BigDecimal.TWO.sqrt(new MathContext(size)).hashCode());
    }

    /** The checksum leaves out the last bits, in which Math's functions may differ. */
    static Sweep.Setup doubles(DoubleUnaryOperator function) {
        return size -> {
            double[] values = Inputs.random().doubles(size, 0.01, 6).toArray();
            return () -> {
                double sum = 0;
                for (double value : values) sum += function.applyAsDouble(value);
                return Float.floatToIntBits((float) sum);
            };
        };
    }

    static Sweep.Setup longs(LongUnaryOperator function) {
        return size -> {
            long[] values = Inputs.random().longs(size).toArray();
            return () -> {
                long sum = 0;
                for (long value : values) sum += function.applyAsLong(value);
                return sum;
            };
        };
    }

    static Sweep.Setup big(BinaryOperator<BigInteger> operation) {
        return bits -> {
            var random = Inputs.random();
            BigInteger a = new BigInteger(bits, random), b = new BigInteger(bits, random);
            return () -> operation.apply(a, b).longValue();
        };
    }

    static long interest(int accounts) {
        BigDecimal rate = new BigDecimal("0.0375"), months = BigDecimal.valueOf(12);
        BigDecimal total = BigDecimal.ZERO;
        for (int i = 0; i < accounts; i++) {
            BigDecimal yearly = BigDecimal.valueOf(i * 7919L, 2).multiply(rate);
            total = total.add(yearly.divide(months, 2, RoundingMode.HALF_EVEN));
        }
        return total.hashCode();
    }
}
