// modes: -collect
// Compiled loops see what buffers and segments store in arrays, and that an arena has been closed.
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static support.Report.*;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.concurrent.CountDownLatch;

public class BufferAliases {
    static final int TURNS = 30_000;

    static long throughBuffer(byte[] bytes, ByteBuffer view) {
        long sum = 0;
        for (int i = 0; i < TURNS; i++) {
            sum += bytes[3];
            view.putInt(0, i);
            sum += bytes[3] * 3;
        }
        return sum;
    }

    static int throughSegment(int[] ints, MemorySegment view) {
        for (int i = 0; i < TURNS; i++) {
            ints[1] += i;
            view.set(JAVA_INT, 4, view.get(JAVA_INT, 4) ^ 5);
        }
        return ints[1];
    }

    static void readUntilClosed(MemorySegment segment, CountDownLatch hot) {
        try {
            for (long i = 0; segment.get(JAVA_INT, 0) == 0; i++) {
                if (i % TURNS == TURNS - 1) hot.countDown();
            }
        } catch (IllegalStateException expected) {
            show("closed", true);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        byte[] bytes = new byte[8];
        int[] ints = new int[2];
        for (int round = 0; round < 3; round++) {
            show("buffer", throughBuffer(bytes, ByteBuffer.wrap(bytes)));
            show("segment", throughSegment(ints, MemorySegment.ofArray(ints)));
        }
        Arena arena = Arena.ofShared();
        MemorySegment segment = arena.allocate(JAVA_INT);
        var hot = new CountDownLatch(3);
        Thread reader = Thread.ofPlatform().start(() -> readUntilClosed(segment, hot));
        hot.await();
        arena.close();
        reader.join();
    }
}
