/**
 * Conway's Game of Life, played from the same start in every round. Each round does the same work,
 * so its time shows which tier is running it.
 */
public final class Life {
    private static final int SIZE = 256;
    private static final int GENERATIONS = 80;
    private static final int ROUNDS = 12;
    private static final int LONGEST_BAR = 40;

    private byte[] cells = new byte[SIZE * SIZE];
    private byte[] next = new byte[SIZE * SIZE];

    /** The board wraps around at its edges. */
    private int cell(int row, int column) {
        return cells[(row & (SIZE - 1)) * SIZE + (column & (SIZE - 1))];
    }

    private int threeCells(int row, int column) {
        return cell(row, column - 1) + cell(row, column) + cell(row, column + 1);
    }

    /** Returns how many cells are alive at the end. */
    private int play(byte[] start) {
        System.arraycopy(start, 0, cells, 0, start.length);
        int population = 0;
        for (int generation = 0; generation < GENERATIONS; generation++) {
            population = 0;
            for (int row = 0; row < SIZE; row++) {
                for (int column = 0; column < SIZE; column++) {
                    int self = cell(row, column);
                    int neighbours =
                            threeCells(row - 1, column)
                                    + threeCells(row, column)
                                    + threeCells(row + 1, column)
                                    - self;
                    // Alive with three neighbours, or with two if it was alive before.
                    int alive = (neighbours | self) == 3 ? 1 : 0;
                    next[row * SIZE + column] = (byte) alive;
                    population += alive;
                }
            }
            byte[] previous = cells;
            cells = next;
            next = previous;
        }
        return population;
    }

    private static byte[] randomBoard() {
        byte[] board = new byte[SIZE * SIZE];
        int state = 1;
        for (int i = 0; i < board.length; i++) {
            state = state * 1_103_515_245 + 12_345;
            board[i] = (byte) (state >>> 31);
        }
        return board;
    }

    public static void main(String[] args) {
        Life life = new Life();
        byte[] start = randomBoard();
        long slowest = 1;
        for (int round = 1; round <= ROUNDS; round++) {
            long began = System.nanoTime();
            int population = life.play(start);
            long nanoseconds = System.nanoTime() - began;
            slowest = Math.max(slowest, nanoseconds);
            // Not printf, which would give the compiler the JDK's formatter to work on.
            StringBuilder line = new StringBuilder(round < 10 ? "round  " : "round ");
            line.append(round).append(": ").append(population).append(" cells alive  ");
            line.repeat('#', (int) Math.ceilDiv(LONGEST_BAR * nanoseconds, slowest));
            System.out.println(line.append(' ').append(nanoseconds / 1_000_000).append(" ms"));
        }
    }
}
