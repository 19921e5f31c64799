// java.time with zone rules, locale data, BigInteger and BigDecimal.
import static support.Report.*;

import module java.base;

public class TimeAndNumbers {
    public static void main(String[] args) {
        ZonedDateTime gap = ZonedDateTime.of(2021, 3, 28, 2, 30, 0, 0, ZoneId.of("Europe/Berlin"));
        show("zones", gap, gap.withZoneSameInstant(ZoneId.of("Asia/Kolkata")), gap.toEpochSecond());
        show(
                "dates",
                LocalDate.of(2024, 1, 31).plusMonths(1),
                Period.between(LocalDate.of(1999, 12, 31), gap.toLocalDate()),
                Duration.ofMillis(-93784005),
                Instant.ofEpochSecond(1L << 33, 5));
        show(
                "formatted",
                gap.format(DateTimeFormatter.ofPattern("EEEE d MMMM uuuu", Locale.US)),
                NumberFormat.getInstance(Locale.US).format(1234567.891));
        attempt("invalid", () -> LocalDate.parse("2023-02-29"));
        long start = System.nanoTime();
        show(
                "clocks",
                System.nanoTime() - start >= 0,
                Math.abs(Instant.now().toEpochMilli() - System.currentTimeMillis()) < 60000,
                Year.now().getValue() >= 2025);
        BigInteger factorial = BigInteger.ONE,
                prime = BigInteger.TWO.pow(521).subtract(BigInteger.ONE);
        for (int i = 2; i <= 1200; i++) factorial = factorial.multiply(BigInteger.valueOf(i));
        BigInteger square = factorial.multiply(factorial);
        show(
                "big",
                factorial.bitLength(),
                factorial.bitCount(),
                square.hashCode(),
                square.divide(factorial).equals(factorial),
                square.mod(prime).toString(36));
        show(
                "modular",
                BigInteger.valueOf(3).modPow(prime.shiftRight(7), prime).toString(16),
                BigInteger.TEN.modInverse(BigInteger.valueOf(1000003)),
                prime.sqrt(),
                prime.negate().shiftRight(500));
        show(
                "decimal",
                BigDecimal.TWO.sqrt(new MathContext(40)),
                new BigDecimal(0.1),
                new BigDecimal("2.665").setScale(2, RoundingMode.HALF_EVEN),
                new BigDecimal("1E+3").toPlainString());
        attempt("endless", () -> BigDecimal.ONE.divide(new BigDecimal(3)));
        attempt("exact", () -> Math.multiplyExact(1L << 32, 1L << 31));
        Random random = new Random(42);
        show(
                "random",
                random.nextInt(),
                random.nextLong(),
                random.nextDouble(),
                random.nextGaussian(),
                UUID.nameUUIDFromBytes(new byte[3]));
    }
}
