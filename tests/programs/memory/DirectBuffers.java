// options: -Xmx32m -XX:MaxDirectMemorySize=16m
import java.nio.*;
import java.util.*;

/** Direct memory is freed only through the collector, which sees no pressure on the heap itself. */
public class DirectBuffers {
    static final int MB = 1 << 20;

    public static void main(String[] args) {
        LongBuffer view = ByteBuffer.allocateDirect(MB).position(64).slice().asLongBuffer();
        for (int i = 0; i < view.capacity(); i++) view.put(i, i * 3L);
        long sum = 0;
        for (int i = 0; i < 200; i++) {
            ByteBuffer buffer = ByteBuffer.allocateDirect(MB);
            for (int at = 1; at < MB - 8; at += 4093)
                sum += buffer.getLong(at) + buffer.putLong(at, i).getLong(at);
        }
        System.out.println("200 MB through a 16 MB limit: " + sum);
        System.out.println("holding them all: " + hoard());
        System.out.println("after letting go: " + ByteBuffer.allocateDirect(8 * MB).capacity());
        for (int i = 0; i < 50_000; i++)
            sum += ByteBuffer.allocateDirect(64).put(63, (byte) i).get(63);
        System.out.println("many small ones: " + sum);
        sum = 0;
        while (view.hasRemaining()) sum += view.get();
        System.out.println("a view keeps its memory alive: " + sum);
    }

    static String hoard() {
        List<ByteBuffer> all = new ArrayList<>();
        try {
            while (all.size() < 64) all.add(ByteBuffer.allocateDirect(MB));
            return "no limit";
        } catch (OutOfMemoryError e) {
            return "OutOfMemoryError near the limit " + (all.size() >= 10 && all.size() <= 15);
        }
    }
}
