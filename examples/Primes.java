import java.io.Serializable;

/** A library for examples/cluster.py: the primes from `start` up to `end`. */
public record Primes(int start, int end) implements Serializable {
    public int count() {
        int count = 0;
        for (int number = start; number < end; number++) {
            if (isPrime(number)) count++;
        }
        return count;
    }

    private static boolean isPrime(int number) {
        for (int divisor = 2; divisor <= number / divisor; divisor++) {
            if (number % divisor == 0) return false;
        }
        return number > 1;
    }
}
