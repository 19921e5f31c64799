import java.util.Arrays;

public class ArrayWork {
    public static void main(String[] args) throws Exception {
        Sweep.row("sort ints", 10_000, size -> {
            int[] values = Inputs.ints(size);
            return () -> {
                int[] copy = values.clone();
                Arrays.sort(copy);
                return copy[size / 3];
            };
        });
        Sweep.row("sort doubles", 10_000, size -> {
            double[] values = Inputs.random().doubles(size).toArray();
            return () -> {
                double[] copy = values.clone();
                Arrays.sort(copy);
                return Double.doubleToLongBits(copy[size / 3]);
            };
        });
        Sweep.row("sort strings", 5000, size -> {
            String[] words = Inputs.words(size);
            return () -> {
                String[] copy = words.clone();
                Arrays.sort(copy);
                return copy[size / 3].hashCode();
            };
        });
        Sweep.row("copy bytes", 200_000, size -> {
            byte[] from = Inputs.bytes(size), to = new byte[size];
            return () -> {
                System.arraycopy(from, 1, to, 0, size - 1);
                return Inputs.sample(to);
            };
        });
        Sweep.row("copy references", 20_000, size -> {
            String[] from = Inputs.words(size), to = new String[size];
            return () -> {
                System.arraycopy(from, 0, to, 0, size);
                return to[size - 1].length();
            };
        });
        Sweep.row("copy with type checks", 20_000, size -> {
            Object[] from = Arrays.copyOf(Inputs.words(size), size, Object[].class);
            return () -> Arrays.copyOf(from, size, String[].class)[size - 1].length();
        });
        Sweep.row("short copies", 5000, size -> () -> shortCopies(size));
        Sweep.row("fill bytes", 200_000, size -> {
            byte[] bytes = new byte[size];
            return () -> {
                Arrays.fill(bytes, (byte) size);
                return Inputs.sample(bytes);
            };
        });
        Sweep.row("fill ints", 50_000, size -> {
            int[] values = new int[size];
            return () -> {
                Arrays.fill(values, size);
                return values[size / 2];
            };
        });
        Sweep.row("fill references", 20_000, size -> {
            Object[] values = new String[size];
            return () -> {
                Arrays.fill(values, "text");
                return values[size / 2].hashCode();
            };
        });
        Sweep.row("equals", 200_000, size -> {
            byte[] a = Inputs.bytes(size), b = a.clone();
            return () -> Arrays.equals(a, b) ? 1 : 0;
        });
        Sweep.row("mismatch", 50_000, size -> {
            int[] a = Inputs.ints(size), b = Inputs.ints(size + 1);
            return () -> Arrays.mismatch(a, b);
        });
        Sweep.row("hashCode", 50_000, size -> {
            int[] values = Inputs.ints(size);
            return () -> Arrays.hashCode(values);
        });
    }

    static long shortCopies(int count) {
        Object[] objects = Inputs.class.getName().split("");
        int[] values = new int[16];
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += Arrays.copyOf(objects, i & 15).length + objects.clone().length;
            sum += Arrays.copyOfRange(values, i & 7, 16).length;
            System.arraycopy(values, 1, values, 0, i & 7);
        }
        return sum;
    }
}
