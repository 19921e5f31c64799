import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;

/**
 * What random programs share. Its main method prints the checksums of those that are named.
 *
 * <p>A run has several epochs. Each has enough calm rounds for the program to be compiled, and then
 * a few late ones, in which it disturbs its inputs. After the first epoch, calm rounds too may have
 * edge values and aliases, so that the code compiled next has to handle those itself.
 */
public abstract class Program {
    static final boolean VERBOSE = Boolean.getBoolean("verbose");
    static final long PATIENCE_MILLIS = Long.getLong("patience", 60_000);
    static final int EPOCHS = 2, CALM_ROUNDS = 250, LATE_ROUNDS = 9, RENEWAL_PERIOD = 16;
    static final int ROUNDS = CALM_ROUNDS + LATE_ROUNDS;
    /** Of every array, while the rounds are calm. */
    static final int LENGTH = 8;

    static final long[] EDGE_INTEGERS = {
        0, -1, Integer.MIN_VALUE, Integer.MAX_VALUE, Long.MIN_VALUE, Long.MAX_VALUE, 1L << 32, 32,
        64, 128, -129, 65535, 32768, (1 << 24) + 1, (1L << 53) + 1, Integer.MAX_VALUE - 3, 0x80000001L,
    };
    static final double[] EDGE_REALS = {
        Double.NaN, -0.0, 0.0, 1 / 0.0, -1 / 0.0, Double.MIN_VALUE, Double.MAX_VALUE, 0x1p31,
        -0x1p63, 0x1p63, Float.MIN_VALUE, -0.5, 2.5,
    };

    static class Cell {
        final int fixed;
        boolean z; byte b; char c; short s; int i; long j; float f; double d;
        volatile int shared;
        Cell next;
        Object item;

        Cell(int value) { fixed = i = value; }
        Cell(int value, Cell next) { this(value); this.next = next; }

        int i() { return i; }
        synchronized int add(int amount) { return i += amount; }
        synchronized int divide(int divisor) { return i / divisor; }

        long digest() {
            return (z ? 1 : 0) + b * 3 + c * 5 + s * 7 + i * 11L + j + bits(f) + bits(d);
        }
    }

    record Pair(int first, long second) {}

    static class Failure extends RuntimeException {
        final int code;

        Failure(int code) { super(null, null, false, false); this.code = code; }
    }

    /** A class of its own, since it takes a while to initialise. */
    static class Handles {
        static final VarHandle INTS = MethodHandles.arrayElementVarHandle(int[].class);
        static final VarHandle WORDS =
            MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
        static final VarHandle I, J, NEXT;
        static final MethodHandle ADD;

        static {
            try {
                var lookup = MethodHandles.lookup();
                I = lookup.findVarHandle(Cell.class, "i", int.class);
                J = lookup.findVarHandle(Cell.class, "j", long.class);
                NEXT = lookup.findVarHandle(Cell.class, "next", Cell.class);
                MethodType type = MethodType.methodType(int.class, int.class);
                ADD = lookup.findVirtual(Cell.class, "add", type);
            } catch (ReflectiveOperationException e) {
                throw new AssertionError(e);
            }
        }

        static int add(Cell cell, int amount) {
            try {
                return (int) ADD.invokeExact(cell, amount);
            } catch (RuntimeException e) {
                throw e;
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
        }
    }

    static long checksum;
    static int round;
    /** Zero, or else which of the late rounds this is. */
    static int late;

    static int anInt, limit, offset, divisor, ceiling, floor;
    static long aLong;
    static float aFloat;
    static double aDouble;
    static boolean[] flags;
    static byte[] bytes;
    static char[] chars;
    static short[] shorts;
    static int[] ints, otherInts;
    static long[] longs;
    static float[] floats;
    static double[] doubles;
    static int[][] grid;
    static Object[] objects;
    static Cell cell, otherCell, escaped;
    static Object thing;
    static String text;

    /** One round, or as many as it likes if it calls advance itself. */
    abstract long test();

    /** Gives the program's own inputs their calm values. */
    abstract void calm();

    abstract void disturb();

    final boolean advance() {
        round++;
        int epoch = round / ROUNDS, turn = round % ROUNDS;
        late = turn < CALM_ROUNDS ? 0 : epoch * LATE_ROUNDS + turn - CALM_ROUNDS + 1;
        if (turn % RENEWAL_PERIOD == 0 || late != 0) renewInputs();
        if (epoch > 0 && turn % (2 * RENEWAL_PERIOD) == RENEWAL_PERIOD) {
            otherCell = cell;
            otherInts = ints;
        }
        if (late != 0 || epoch > 0 && turn % 3 == 0) {
            pickEdgeValues();
        } else {
            anInt = round * 37 % 101;
            aLong = round * 0x9E3779B97F4A7C15L;
            aDouble = aFloat = anInt * 0.375f - 9;
        }
        if (late != 0) disturb();
        return epoch < EPOCHS;
    }

    private static void pickEdgeValues() {
        int choice = (int) (checksum >>> 40);
        anInt = (int) EDGE_INTEGERS[choice % EDGE_INTEGERS.length];
        aLong = EDGE_INTEGERS[(choice >> 4) % EDGE_INTEGERS.length];
        aFloat = (float) EDGE_REALS[(choice >> 8) % EDGE_REALS.length];
        aDouble = EDGE_REALS[(choice >> 12) % EDGE_REALS.length];
    }

    private void renewInputs() {
        if (round > 0) noteInputs();
        limit = LENGTH - 1;
        offset = 1;
        divisor = 3;
        ceiling = Integer.MAX_VALUE - LENGTH;
        floor = Integer.MIN_VALUE + LENGTH;
        flags = new boolean[] {true, false, false, true, true, true, false, false};
        bytes = new byte[] {1, -2, 3, -128, 127, 0, 7, -1};
        chars = new char[] {'a', 0, 0xffff, 0x8000, 255, 256, 7, 'z'};
        shorts = new short[] {1, -2, 300, -32768, 32767, 0, 7, -1};
        ints = new int[] {3, -1, 4, 1, -5, 9, 2, 6};
        otherInts = new int[] {2, 7, 1, 8, 0, -8, 1 << 30, 5};
        longs = new long[] {1, -1, 1L << 40, 0, 5, -7, 1L << 62, 3};
        floats = new float[] {0.1f, -1, 3, 1e10f, 0, 7.5f, -1e-10f, 2};
        doubles = new double[] {0.1, -1, 3, 1e100, 0, 7.5, -1e-100, 2};
        grid = new int[LENGTH][LENGTH];
        cell = new Cell(5, new Cell(6));
        thing = escaped = otherCell = new Cell(-3, cell);
        objects = new Object[] {cell, "one", 2, null, ints, 5L, otherCell, cell};
        text = "abcdefgh";
        calm();
    }

    private static void noteInputs() {
        Object[] inputs = {
            flags, bytes, chars, shorts, ints, otherInts, longs, floats, doubles, grid, objects,
            cell, otherCell, escaped, thing,
        };
        for (Object input : inputs) note(digest(input));
    }

    static void note(long value) {
        checksum = (checksum ^ value) * 0x9E3779B97F4A7C15L + (checksum >>> 29);
    }

    /** All NaNs count as one, since Java leaves their bits open. */
    static long bits(double value) { return Double.doubleToLongBits(value); }

    static Cell either(Cell first, Cell second) { return first != null ? first : second; }

    /** A number for the contents of any value. */
    static long digest(Object value) { return digest(value, 2); }

    private static long digest(Object value, int depth) {
        if (value == null || depth < 0) return 0;
        if (value instanceof Cell c) {
            long reachable = 31 * digest(c.next, depth - 1) + digest(c.item, depth - 1);
            return c.digest() + c.shared + reachable;
        }
        if (value instanceof Object[] elements) {
            long sum = 1;
            for (Object element : elements) sum = sum * 31 + digest(element, depth - 1);
            return sum;
        }
        return Arrays.deepHashCode(new Object[] {value});
    }

    /** Messages and stack traces take time, so most calm rounds go without. */
    static int describe(Throwable thrown) {
        int sum = thrown.getClass().getName().hashCode();
        if (round % ROUNDS < CALM_ROUNDS - 2) return sum;
        if (VERBOSE) thrown.printStackTrace(System.out);
        // The two VMs have different builds of the class library, with other lines and local names.
        StackTraceElement[] frames = thrown.getStackTrace();
        for (StackTraceElement frame : frames) {
            if (frame.getModuleName() != null) continue;
            sum = sum * 31 + frame.getMethodName().hashCode() + frame.getLineNumber();
        }
        boolean mayNameLocals =
            thrown instanceof NullPointerException && frames[0].getModuleName() != null;
        return mayNameLocals ? sum : sum + Objects.hashCode(thrown.getMessage());
    }

    private long run() {
        checksum = 0;
        round = -1;
        while (round < EPOCHS * ROUNDS && advance()) {
            try {
                note(test());
            } catch (RuntimeException e) {
                note(describe(e));
            }
            if (VERBOSE) System.out.println("round " + round + ", late " + late + ": " + checksum);
            if (cell != null && Thread.holdsLock(cell)) throw new AssertionError("still locked");
        }
        return checksum;
    }

    /** Ends the VM unless it is interrupted in time, as it is before each program. */
    static class Watchdog extends Thread {
        @Override
        public void run() {
            while (true) {
                try {
                    Thread.sleep(PATIENCE_MILLIS);
                    System.err.println("the program hangs");
                    Runtime.getRuntime().halt(2);
                } catch (InterruptedException e) {
                    continue;
                }
            }
        }
    }

    public static void main(String[] names) throws ReflectiveOperationException {
        Watchdog watchdog = new Watchdog();
        watchdog.setDaemon(true);
        watchdog.start();
        for (String name : names) {
            watchdog.interrupt();
            Program program = (Program) Class.forName(name).getDeclaredConstructor().newInstance();
            System.out.println("checksum " + name + " " + Long.toHexString(program.run()));
        }
    }
}
