/**
 * Usage: Harness KERNEL SIZE SEED. Runs the kernel once for each byte of standard input, and prints
 * the checksum each time. The caller decides how often, and does the timing.
 */
public final class Harness {
    // Read again for each iteration, so that no compiler can treat the inputs as constants.
    private static volatile int size;
    private static volatile long seed;

    public static void main(String[] args) throws Exception {
        Kernel kernel = (Kernel) Class.forName(args[0]).getDeclaredConstructor().newInstance();
        size = Integer.parseInt(args[1]);
        seed = Long.parseLong(args[2]);
        while (System.in.read() >= 0) {
            System.out.println(kernel.run(size, seed));
        }
    }
}
