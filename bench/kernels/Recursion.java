/** Backtracking and tree recursion: static calls with little work in each. */
final class Recursion implements Kernel {
    @Override
    public long run(int size, long seed) {
        Rng rng = new Rng(seed);
        int[] weights = new int[size];
        int total = 0;
        for (int i = 0; i < size; i++) {
            weights[i] = 1 + rng.nextInt(100);
            total += weights[i];
        }
        long sum = subsets(weights, 0, total / 2);
        sum = sum * 31 + queens(new int[size / 2 - 1], 0);
        return sum * 31 + takeuchi(size + 3, size - 5, size / 2 - 2);
    }

    private static int subsets(int[] weights, int index, int left) {
        if (left == 0) return 1;
        if (left < 0 || index == weights.length) return 0;
        return subsets(weights, index + 1, left - weights[index])
                + subsets(weights, index + 1, left);
    }

    private static int queens(int[] columns, int row) {
        if (row == columns.length) return 1;
        int solutions = 0;
        for (int column = 0; column < columns.length; column++) {
            if (isSafe(columns, row, column)) {
                columns[row] = column;
                solutions += queens(columns, row + 1);
            }
        }
        return solutions;
    }

    private static boolean isSafe(int[] columns, int row, int column) {
        for (int r = 0; r < row; r++) {
            if (columns[r] == column || Math.abs(columns[r] - column) == row - r) return false;
        }
        return true;
    }

    private static int takeuchi(int x, int y, int z) {
        return y >= x
                ? z
                : takeuchi(takeuchi(x - 1, y, z), takeuchi(y - 1, z, x), takeuchi(z - 1, x, y));
    }
}
