import java.util.ArrayList;
import java.util.List;

/** Interface calls with many receivers, virtual calls with one or two, and type tests. */
final class Dispatch implements Kernel {
    private interface Expr {
        int eval(int[] variables);
    }

    private record Constant(int value) implements Expr {
        public int eval(int[] variables) {
            return value;
        }
    }

    private record Variable(int index) implements Expr {
        public int eval(int[] variables) {
            return variables[index];
        }
    }

    private record Sum(Expr left, Expr right) implements Expr {
        public int eval(int[] variables) {
            return left.eval(variables) + right.eval(variables);
        }
    }

    private record Product(Expr left, Expr right) implements Expr {
        public int eval(int[] variables) {
            return left.eval(variables) * right.eval(variables);
        }
    }

    private record Larger(Expr left, Expr right) implements Expr {
        public int eval(int[] variables) {
            return Math.max(left.eval(variables), right.eval(variables));
        }
    }

    private static class Account {
        private final int balance;

        Account(int balance) {
            this.balance = balance;
        }

        int balance() {
            return balance;
        }

        int fee(int day) {
            return (balance() + day) >> 6;
        }
    }

    private static final class Savings extends Account {
        Savings(int balance) {
            super(balance);
        }

        @Override
        int fee(int day) {
            return super.fee(day) / 3;
        }
    }

    @Override
    public long run(int size, long seed) {
        Rng rng = new Rng(seed);
        Expr expr = build(rng, 8);
        List<Account> accounts = new ArrayList<>();
        for (int i = 0; i < 1000; i++) {
            int balance = rng.nextInt(100_000);
            accounts.add(rng.nextInt(5) == 0 ? new Savings(balance) : new Account(balance));
        }
        int[] variables = new int[4];
        long sum = 0;
        for (int day = 0; day < size; day++) {
            variables[day & 3] = rng.nextInt(100);
            sum = sum * 31 + expr.eval(variables) + fees(accounts, day);
        }
        return sum;
    }

    private static long fees(List<Account> accounts, int day) {
        long total = 0;
        for (Account account : accounts) {
            total += account.fee(day);
            if (account instanceof Savings savings) total -= savings.balance() & 7;
        }
        return total;
    }

    private static Expr build(Rng rng, int depth) {
        if (depth == 0) {
            return rng.nextInt(2) == 0
                    ? new Constant(rng.nextInt(9))
                    : new Variable(rng.nextInt(4));
        }
        Expr left = build(rng, depth - 1), right = build(rng, depth - 1);
        return switch (rng.nextInt(3)) {
            case 0 -> new Sum(left, right);
            case 1 -> new Product(left, right);
            default -> new Larger(left, right);
        };
    }
}
