// options: -Xmx64m
import java.util.*;

/**
 * Scatters a few survivors over most of the heap, then asks for large arrays. Live data stays near
 * half of -Xmx, so a user who sized the heap on HotSpot expects no OutOfMemoryError.
 */
public class Fragmentation {
    public static void main(String[] args) {
        List<byte[]> survivors = new ArrayList<>();
        for (int size : new int[] {120, 500, 2_000, 9_000, 40_000}) {
            scatter(size, survivors);
            System.out.println(
                    "pieces of "
                            + size
                            + ": large arrays "
                            + large()
                            + ", survivors "
                            + checksum(survivors));
        }
        long total = 0;
        byte[] growing = new byte[1 << 16];
        while (growing.length < 10 << 20) {
            growing = Arrays.copyOf(growing, growing.length + growing.length / 8);
            growing[growing.length - 1] = 1;
            survivors.add(new byte[] {(byte) growing.length});
        }
        for (byte b : growing) total += b;
        System.out.println(
                "grown "
                        + total
                        + " times to "
                        + growing.length
                        + ", survivors "
                        + checksum(survivors));
    }

    static void scatter(int size, List<byte[]> survivors) {
        byte[][] all = new byte[(32 << 20) / (size + 32)][];
        for (int i = 0; i < all.length; i++) {
            all[i] = new byte[size];
            all[i][0] = all[i][size - 1] = (byte) (i / 32);
        }
        for (int i = 0; i < all.length; i += 32) survivors.add(all[i]);
    }

    static long large() {
        long[][] arrays = {new long[2 << 20], new long[1 << 20]};
        long sum = 0;
        for (long[] array : arrays) {
            for (int i = 0; i < array.length; i += 256) sum += array[i] += i;
        }
        return sum;
    }

    static long checksum(List<byte[]> survivors) {
        long sum = 0;
        for (byte[] piece : survivors)
            sum = sum * 31 + piece[0] + piece[piece.length - 1] + piece.length;
        return sum;
    }
}
