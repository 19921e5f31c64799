// options: -Xmx48m
// modes: +collect
import java.util.*;

/** Arrays of every size class replace each other; each must arrive zeroed and stay intact. */
public class MixedSizes {
    static final int[] SIZES = {0, 40, 2_000, 2_100, 16_000, 32_690, 32_768, 65_500, 300_000};

    static long checked(Object[] holder) {
        byte[] bytes = (byte[]) holder[holder.length - 1];
        for (int i = 0; i < bytes.length; i += 61) {
            if (bytes[i] != (byte) bytes.length) throw new AssertionError("overwritten");
        }
        return bytes.length + holder.length;
    }

    public static void main(String[] args) {
        Random random = new Random(3);
        Object[][] holders = new Object[200][];
        byte[] zeroes = new byte[400_000];
        long sum = 0;
        for (int step = 0; step < 8_000; step++) {
            int at = random.nextInt(holders.length);
            if (holders[at] != null) sum += checked(holders[at]);
            if (holders[at] == null || random.nextInt(4) == 0) {
                holders[at] = new Object[1 + SIZES[random.nextInt(SIZES.length)] / 4 + random.nextInt(16)];
            }
            byte[] bytes = new byte[SIZES[random.nextInt(SIZES.length)] + random.nextInt(64)];
            if (!Arrays.equals(bytes, 0, bytes.length, zeroes, 0, bytes.length)) throw new AssertionError("not zeroed");
            for (int i = 0; i < bytes.length; i += 61) bytes[i] = (byte) bytes.length;
            holders[at][holders[at].length - 1] = bytes;
        }
        System.out.println(sum);
    }
}
