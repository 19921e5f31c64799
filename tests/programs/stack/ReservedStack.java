// options: -XX:-PrintWarnings
// A stack overflow never leaves a ReentrantLock taken but without an owner.
import java.util.concurrent.locks.ReentrantLock;

public class ReservedStack {
    static final ReentrantLock[] LOCKS = new ReentrantLock[300];
    static int used;

    /** Tries one lock at each depth, from the deepest up. */
    static void descend() {
        try {
            descend();
        } catch (StackOverflowError expected) {
            // The deepest frame is the first to go on.
        }
        if (used < LOCKS.length) LOCKS[used++].lock();
    }

    static void check() {
        for (int i = 0; i < LOCKS.length; i++) LOCKS[i] = new ReentrantLock();
        LOCKS[0].lock();
        used = 1;
        descend();
        int broken = 0;
        for (ReentrantLock lock : LOCKS) broken += lock.isLocked() == lock.isHeldByCurrentThread() ? 0 : 1;
        System.out.println(used + " tried, " + broken + " broken");
    }

    public static void main(String[] args) throws InterruptedException {
        for (int i = 0; i < 3; i++) check();
        Thread.ofVirtual().start(ReservedStack::check).join();
    }
}
