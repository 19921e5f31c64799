// tableswitch and lookupswitch at their limits; string and enum switches; labelled jumps.
import static support.Report.*;

import module java.base;

public class Switches {
    enum Suit {
        CLUBS,
        HEARTS {
            @Override
            int rank() {
                return 9;
            }
        },
        SPADES;

        int rank() {
            return ordinal();
        }
    }

    static int dense(int n) {
        int r = 0;
        switch (n) {
            case -2:
                r += 1;
            case -1:
                r += 2;
                break;
            case 0:
                r += 4;
            default:
                r += 8;
            case 2:
                r += 16;
                break;
            case 3:
                r = -1;
        }
        return r;
    }

    static int sparse(int n) {
        return switch (n) {
            case Integer.MIN_VALUE -> 1;
            case -1000 -> 2;
            case 0 -> 3;
            case 99999 -> 4;
            case Integer.MAX_VALUE -> 5;
            default -> 0;
        };
    }

    static int top(int n) {
        return switch (n) {
            case 0x7ffffffd -> 1;
            case 0x7ffffffe -> 2;
            case 0x7fffffff -> 3;
            default -> 0;
        };
    }

    static int bottom(int n) {
        return switch (n) {
            case 0x80000000 -> 1;
            case 0x80000001 -> 2;
            case 0x80000002 -> 3;
            default -> 0;
        };
    }

    static int text(String s) {
        switch (s) {
            case "Aa":
                return 1;
            case "BB":
                return 2;
            case "":
                return 3;
            default:
                return -1;
        }
    }

    public static void main(String[] args) {
        for (int n :
                new int[] {
                    0x80000000,
                    0x80000002,
                    -1000,
                    -3,
                    -2,
                    -1,
                    0,
                    1,
                    2,
                    3,
                    4,
                    99999,
                    0x7ffffffd,
                    0x7fffffff
                }) show("int", n, dense(n), sparse(n), top(n), bottom(n));
        show("colliding hashes", text("Aa"), text("BB"), text("C#"), text(""));
        try {
            text(null);
        } catch (NullPointerException e) {
            show("null", e.getClass());
        }
        for (Suit s : Suit.values())
            show(
                    "enum",
                    s,
                    s.rank(),
                    switch (s) {
                        case CLUBS, SPADES -> "black";
                        case HEARTS -> "red";
                    });
        show(
                "try in switch",
                1,
                2L,
                switch (args.length) {
                    case 0 -> {
                        try {
                            yield 1 / args.length;
                        } catch (ArithmeticException e) {
                            yield -7;
                        }
                    }
                    default -> 0;
                });
        outer:
        for (int i = 0; ; i++)
            for (int j = 0; ; j++) {
                if (j > i) continue outer;
                if (i * j == 6) break outer;
                show("loop", i, j);
            }
    }
}
