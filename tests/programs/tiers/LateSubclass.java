// Calls that had one possible target gain another, once while the caller is still running.
import static support.Report.*;

import module java.base;

public class LateSubclass {
    static final int N = Integer.getInteger("iterations", 300_000);

    interface Source {
        default int next(int i) {
            return i & 7;
        }
    }

    static class Shape implements Source {
        int area(int i) {
            return i % 100;
        }
    }

    public static class Square extends Shape {
        @Override
        int area(int i) {
            return -i;
        }
    }

    public static class Counter extends Shape {
        @Override
        public int next(int i) {
            return 1000;
        }
    }

    static Shape current = new Shape();

    // By name, so that verification cannot load the class early.
    static Shape load(String name) throws Exception {
        return (Shape) Class.forName("LateSubclass$" + name).getConstructor().newInstance();
    }

    static int step(int i, int swapAt, String name) throws Exception {
        int before = current.area(i);
        if (i == swapAt) current = load(name);
        return before + current.area(i) * 3 + ((Source) current).next(i);
    }

    static long run(int swapAt, String name) throws Exception {
        long sum = 0;
        for (int i = 0; i < N; i++) sum = sum * 31 + step(i, swapAt, name);
        return sum;
    }

    public static void main(String[] args) throws Exception {
        show("one target", run(-1, null), run(-1, null));
        show("override loaded mid-loop", run(N - 10, "Square"));
        show("after", run(-1, null));
        show("default overridden mid-loop", run(N / 2, "Counter"));
        show("back", run(N / 3, "Square"));
    }
}
