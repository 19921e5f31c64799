/** Loops over primitive arrays: a sieve, an edit distance, a blur and a histogram. */
final class ArrayLoops implements Kernel {
    @Override
    public long run(int size, long seed) {
        Rng rng = new Rng(seed);
        byte[][] image = new byte[size][size];
        for (byte[] row : image) {
            for (int x = 0; x < row.length; x++) row[x] = (byte) rng.nextInt(256);
        }
        long sum = countPrimes(size * size);
        for (int i = 0; i < 2; i++) sum = sum * 31 + editDistance(image[i], image[i + 1]);
        int[] histogram = new int[256];
        for (byte[] row : blur(image)) {
            for (byte pixel : row) histogram[pixel & 0xff]++;
        }
        for (int count : histogram) sum = sum * 31 + count;
        return sum;
    }

    private static int countPrimes(int limit) {
        boolean[] composite = new boolean[limit];
        int count = 0;
        for (int i = 2; i < limit; i++) {
            if (composite[i]) continue;
            count++;
            for (int j = 2 * i; j < limit; j += i) composite[j] = true;
        }
        return count;
    }

    private static int editDistance(byte[] a, byte[] b) {
        int[] previous = new int[b.length + 1], current = new int[b.length + 1];
        for (int j = 0; j <= b.length; j++) previous[j] = j;
        for (int i = 1; i <= a.length; i++) {
            current[0] = i;
            for (int j = 1; j <= b.length; j++) {
                int replace = previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
                current[j] = Math.min(replace, Math.min(previous[j], current[j - 1]) + 1);
            }
            int[] swap = previous;
            previous = current;
            current = swap;
        }
        return previous[b.length];
    }

    private static byte[][] blur(byte[][] in) {
        byte[][] out = new byte[in.length][in.length];
        for (int y = 1; y < in.length - 1; y++) {
            for (int x = 1; x < in.length - 1; x++) {
                int around =
                        (in[y - 1][x] & 0xff)
                                + (in[y + 1][x] & 0xff)
                                + (in[y][x - 1] & 0xff)
                                + (in[y][x + 1] & 0xff);
                out[y][x] = (byte) ((around + 4 * (in[y][x] & 0xff)) >> 3);
            }
        }
        return out;
    }
}
