// modes: +collect
import static support.Report.*;

/** Identity hashes and lock counts share a header word, and survive its inflation and deflation. */
public class LockWords {
    static void nest(Object lock, int depth, Runnable innermost) {
        synchronized (lock) {
            if (depth > 1) nest(lock, depth - 1, innermost);
            else innermost.run();
            if (!Thread.holdsLock(lock)) throw new AssertionError("released early at " + depth);
        }
    }

    public static void main(String[] args) throws Exception {
        for (int depth : new int[] {1, 2, 63, 64, 65, 66, 300}) {
            Object plain = new Object(), hashedBefore = new Object(), hashedInside = new Object();
            int[] hashes = {hashedBefore.hashCode(), 0};
            nest(plain, depth, System::gc);
            nest(hashedBefore, depth, System::gc);
            nest(hashedInside, depth, () -> hashes[1] = hashedInside.hashCode());
            System.gc();
            show("depth " + depth, Thread.holdsLock(plain), Thread.holdsLock(hashedBefore), Thread.holdsLock(hashedInside),
                    hashes[0] == hashedBefore.hashCode(), hashes[1] == hashedInside.hashCode());
        }
        int[] original = {1};
        synchronized (original) {
            show("a clone is locked", Thread.holdsLock(original.clone()));
        }
        attempt("notify without the lock", () -> {
            original.notify();
            return null;
        });
    }
}
