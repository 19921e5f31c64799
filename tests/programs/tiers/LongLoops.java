// Counted loops give the same results when they run past the ends of the compiler's strips.
import static support.Report.*;

public class LongLoops {
    static long up(int[] a, int n) { long s = 0; for (int i = 0; i < n; i++) s = s * 3 + (a[i] += i); return s; }
    static long down(int[] a, int n) { long s = 0; for (int i = n - 1; i >= 0; i--) s = s * 3 + a[i]; return s; }
    static long inclusive(int n) { long s = 0; for (int i = -3; i <= n; i += 2) s = s * 3 + i; return s; }
    static long leaving(int[] a, int n) {
        int i = n;
        for (; i > 0; i--) if (a[i] == 7 * n) break;
        return i;
    }
    static long guarded(int[] a, int n) {
        long s = 0;
        try { for (int i = 0; i < n; i++) s += 1000000 / (a[i] - 20000); } catch (ArithmeticException e) { s = -s; }
        return s;
    }

    static long all(int n) {
        int[] a = new int[n + 1];
        return (((up(a, n) * 31 + down(a, n)) * 31 + inclusive(n)) * 31 + leaving(a, n)) * 31 + guarded(a, n);
    }

    public static void main(String[] args) {
        long warm = 0;
        for (int i = 0; i < 3000; i++) warm += all(i % 50);
        show("short", warm);
        for (int strip = 1 << 14; strip < 1 << 17; strip += 1 << 14) show("long", all(strip - 1), all(strip), all(strip + 1));
    }
}
