// javac: --add-exports java.base/jdk.internal.misc=ALL-UNNAMED
// options: --add-exports java.base/jdk.internal.misc=ALL-UNNAMED
import static support.Report.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import jdk.internal.misc.Unsafe;

/** The natives of Unsafe, and closing a shared arena that another thread is reading. */
public class UnsafeMemory {
    static final Unsafe UNSAFE = Unsafe.getUnsafe();
    static Object reference = "static";
    static long number = 5;
    short small = 3;

    static class Lazy {
        static { System.out.println("initialised"); }
        int value = 1;
    }

    static class Defined {}

    static void layout() throws Exception {
        Field wide = UnsafeMemory.class.getDeclaredField("number");
        Field object = UnsafeMemory.class.getDeclaredField("reference");
        show("statics", UNSAFE.getLong(UNSAFE.staticFieldBase(wide), UNSAFE.staticFieldOffset(wide)),
            UNSAFE.getReference(UNSAFE.staticFieldBase(object), UNSAFE.staticFieldOffset(object)));
        show("field", UNSAFE.getShort(new UnsafeMemory(), UNSAFE.objectFieldOffset(UnsafeMemory.class, "small")));
        attemptKind("missing", () -> UNSAFE.objectFieldOffset(UnsafeMemory.class, "absent"));
        attemptKind("not an instance field", () -> UNSAFE.objectFieldOffset(wide));
        show("scales", UNSAFE.arrayIndexScale(char[].class), UNSAFE.arrayIndexScale(double[].class));
        for (Field field : new Field[] {wide, object})
            show("described", MethodHandles.lookup().unreflectVarHandle(field).describeConstable().get());
    }

    static void classes() throws Exception {
        show("before", UNSAFE.shouldBeInitialized(Lazy.class), UNSAFE.shouldBeInitialized(int[].class));
        show("unconstructed", ((Lazy) UNSAFE.allocateInstance(Lazy.class)).value);
        show("after", UNSAFE.shouldBeInitialized(Lazy.class));
        for (Class<?> type : new Class<?>[] {Number.class, Runnable.class, int[].class, int.class, Class.class})
            attemptKind("allocate", () -> UNSAFE.allocateInstance(type));
        attempt("throw", () -> { UNSAFE.throwException(new Exception("checked")); return null; });
        byte[] bytes = UnsafeMemory.class.getResourceAsStream("UnsafeMemory$Defined.class").readAllBytes();
        ClassLoader loader = new ClassLoader(null) {};
        Class<?> defined = UNSAFE.defineClass("UnsafeMemory$Defined", bytes, 0, bytes.length, loader, null);
        show("defined", defined, defined.getClassLoader() == loader);
    }

    static void blocks() {
        byte[] bytes = new byte[16];
        Arrays.setAll(new int[16], i -> bytes[i] = (byte) i);
        long address = UNSAFE.reallocateMemory(UNSAFE.allocateMemory(4), 32);
        for (int size : new int[] {2, 4, 8}) {
            UNSAFE.setMemory(address, 32, (byte) -1);
            UNSAFE.copySwapMemory(bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET, null, address + 1, 16, size);
            byte[] copy = new byte[18];
            UNSAFE.copyMemory(null, address, copy, Unsafe.ARRAY_BYTE_BASE_OFFSET, copy.length);
            show("swapped", Arrays.toString(copy));
        }
        UNSAFE.freeMemory(address);
        attemptKind("too much", () -> UNSAFE.allocateMemory(1L << 60));
    }

    static void closeWhileReading() throws Exception {
        Arena arena = Arena.ofShared();
        MemorySegment segment = arena.allocate(1 << 20);
        CountDownLatch reading = new CountDownLatch(1000);
        Thread reader = Thread.ofPlatform().start(() -> attempt("reader", () -> {
            while (segment.get(ValueLayout.JAVA_LONG, 4096) == 0) reading.countDown();
            return "saw freed memory";
        }));
        reading.await();
        arena.close();
        reader.join();
    }

    public static void main(String[] args) throws Exception {
        layout();
        classes();
        blocks();
        closeWhileReading();
    }
}
