import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/** The examples of docs/tutorial.md. The argument names one. */
public class Tour {
    static int square(int n) {
        return n * n;
    }

    static void counters() {
        for (int calls = 1; calls <= 1500; calls++) {
            square(calls);
            if (calls % 500 == 0) {
                System.out.println(calls + " calls");
            }
        }
    }

    static long sum(int limit) {
        long sum = 0;
        for (int i = 0; i < limit; i++) {
            sum += i % 7;
        }
        return sum;
    }

    interface Shape {
        int area();
    }

    record Square(int side) implements Shape {
        public int area() {
            return side * side;
        }
    }

    record Strip(int length) implements Shape {
        public int area() {
            return length;
        }
    }

    static int twice(Shape shape) {
        return 2 * shape.area();
    }

    static void measure(String name, Shape shape) {
        System.out.println(name);
        for (int i = 0; i < 5000; i++) {
            twice(shape);
        }
    }

    record Point(long x, long y) {
        Point plus(Point other) {
            return new Point(x + other.x, y + other.y);
        }
    }

    static long step(long n) {
        Point sum = new Point(n, 1).plus(new Point(2, n));
        return sum.x() * sum.y();
    }

    static void escape() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < 1_000_000; i++) {
            step(i);
        }
        long bytes = threads.getCurrentThreadAllocatedBytes() - before;
        System.out.println("a million calls allocate " + bytes / 1_000_000 + " MB");
    }

    public static void main(String[] arguments) {
        switch (arguments.length == 1 ? arguments[0] : "") {
            case "counters" -> counters();
            case "osr" -> System.out.println("the sum is " + sum(200_000_000));
            case "deopt" -> {
                measure("squares", new Square(3));
                measure("strips", new Strip(3));
            }
            case "escape" -> escape();
            default -> System.out.println("Give one of: counters, osr, deopt, escape");
        }
    }
}
