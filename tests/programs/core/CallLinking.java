// Calls that were linked the cheap way stay right when a class arrives that overrides them, and
// code that runs inside an initialiser does not let another thread in early.
import static support.Report.*;

public class CallLinking {
    static class Base {
        long value = 1;
        long value() { return value; }
        void touch() {}
        int twice(int n) { return 2 * n; }
    }

    static class Middle extends Base {
        long inherited() { return super.value(); }
    }

    static class First extends Middle {
        @Override long value() { return -value; }
        @Override void touch() { value++; }
    }

    static class Second extends Base { @Override int twice(int n) { return n + n + 1; } }
    static class Third extends Base { @Override long value() { throw new IllegalStateException(); } }

    static long use(Base base) {
        long sum = 0;
        for (int i = 0; i < 3000; i++) {
            base.touch();
            sum += base.value() + base.twice(i);
            if (base instanceof Middle middle) sum += middle.inherited();
        }
        return sum;
    }

    static class Slow {
        static int ready;
        static Thread other = new Thread(CallLinking::report);

        static {
            for (int i = 0; i < 3000; i++) read();
            other.start();
            try { Thread.sleep(50); } catch (InterruptedException e) { throw new AssertionError(e); }
            ready = 1;
        }
    }

    static int read() { return Slow.ready; }
    static void report() { show("another thread sees", read()); }

    public static void main(String[] args) throws Exception {
        for (String name : "Base Middle First Second Base Third First".split(" ")) {
            Base base = (Base) Class.forName("CallLinking$" + name).getDeclaredConstructor().newInstance();
            attemptKind(name, () -> use(base));
        }
        attemptKind("null", () -> use(null));
        Slow.other.join();
    }
}
