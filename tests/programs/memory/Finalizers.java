// modes: +collect
import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;

/** Finalization comes after weak references are cleared and before phantom ones are, and only once. */
@SuppressWarnings("removal")
public class Finalizers {
    static final int COUNT = 500, MOST = COUNT * 9 / 10;
    static final Queue<Phoenix> REVIVED = new ConcurrentLinkedQueue<>();
    static volatile boolean finalizedTwice;

    static class Phoenix implements Cloneable {
        final int[] payload = {42};
        boolean finalized;

        @Override
        protected void finalize() {
            if (finalized) finalizedTwice = true;
            finalized = true;
            REVIVED.add(this);
        }

        Phoenix copy() throws CloneNotSupportedException {
            return (Phoenix) clone();
        }
    }

    static long cleared(List<Reference<Phoenix>> references) {
        return references.stream().filter(reference -> reference.refersTo(null)).count();
    }

    static boolean eventually(BooleanSupplier condition) throws InterruptedException {
        for (int tries = 0; tries < 200 && !condition.getAsBoolean(); tries++) {
            System.gc();
            Thread.sleep(20);
        }
        return condition.getAsBoolean();
    }

    public static void main(String[] args) throws Exception {
        List<Reference<Phoenix>> weak = new ArrayList<>(), phantom = new ArrayList<>();
        Phoenix model = new Phoenix();
        for (int i = 0; i < COUNT; i++) {
            Phoenix phoenix = i % 2 == 0 ? new Phoenix() : model.copy();
            weak.add(new WeakReference<>(phoenix));
            phantom.add(new PhantomReference<>(phoenix, null));
        }
        System.out.println("finalized " + eventually(() -> REVIVED.size() >= MOST));
        System.gc();
        System.out.println("intact " + REVIVED.stream().allMatch(phoenix -> phoenix.payload[0] == 42));
        System.out.println("weak cleared " + (cleared(weak) >= MOST) + ", phantom cleared " + cleared(phantom));
        System.out.println("phantom cleared in the end " + eventually(() -> {
            REVIVED.clear();
            return cleared(phantom) >= MOST;
        }));
        System.out.println("finalized twice " + finalizedTwice);
        Reference.reachabilityFence(model);
    }
}
