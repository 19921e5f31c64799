// options: --enable-native-access=ALL-UNNAMED
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.ByteBuffer;

/** JNI and java.lang.foreign, in both directions. */
public class NativeCalls {
    static {
        System.loadLibrary("NativeCalls");
    }

    static final MethodHandle ADD = link("plain_add", FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT));
    static final MethodHandle CALL_BACK =
            link("plain_call_back", FunctionDescriptor.of(JAVA_LONG, ADDRESS, JAVA_INT));

    static native int add(int a, int b);
    static native int readRegion(int[] array, int start);
    static native String dropFirst(String text);
    static native int firstByte(ByteBuffer buffer);
    static native long callBack(NativeCalls target, int times);
    static native long makeObjects(int times);

    int twice(int value) {
        return 2 * value;
    }

    public static void main(String[] args) throws Exception {
        jni();
        foreign();
    }

    static void jni() throws Exception {
        Sweep.row("JNI call", 10_000, size -> () -> {
            int sum = 0;
            for (int i = 0; i < size; i++) sum = add(sum, i);
            return sum;
        });
        Sweep.row("JNI array region", 10_000, size -> {
            int[] array = Inputs.ints(size + 1);
            return () -> {
                long sum = 0;
                for (int i = 0; i < size; i++) sum += readRegion(array, i);
                return sum;
            };
        });
        Sweep.row("JNI strings", 2000, size -> {
            String text = Inputs.text(200);
            return () -> {
                long sum = 0;
                for (int i = 0; i < size; i++) sum += dropFirst(text).length();
                return sum;
            };
        });
        Sweep.row("JNI direct buffer", 10_000, size -> {
            ByteBuffer buffer = ByteBuffer.allocateDirect(16);
            return () -> {
                long sum = 0;
                for (int i = 0; i < size; i++) sum += firstByte(buffer);
                return sum;
            };
        });
        Sweep.row("JNI call back", 5000, size -> () -> callBack(new NativeCalls(), size));
        Sweep.row("JNI objects", 2000, size -> () -> makeObjects(size));
    }

    static void foreign() throws Exception {
        Sweep.row("downcall", 10_000, size -> () -> {
            int sum = 0;
            try {
                for (int i = 0; i < size; i++) sum = (int) ADD.invokeExact(sum, i);
            } catch (Throwable thrown) {
                throw new AssertionError(thrown);
            }
            return sum;
        });
        Sweep.row("upcall", 5000, size -> {
            FunctionDescriptor type = FunctionDescriptor.of(JAVA_INT, JAVA_INT);
            MethodHandle twice = MethodHandles.lookup().bind(new NativeCalls(), "twice", type.toMethodType());
            MemorySegment stub = Linker.nativeLinker().upcallStub(twice, type, Arena.global());
            return () -> {
                try {
                    return (long) CALL_BACK.invokeExact(stub, size);
                } catch (Throwable thrown) {
                    throw new AssertionError(thrown);
                }
            };
        });
        Sweep.row("memory segments", 1000, size -> () -> {
            long sum = 0;
            for (int i = 0; i < size; i++) {
                try (Arena arena = Arena.ofConfined()) {
                    MemorySegment segment = arena.allocate(JAVA_INT, 64);
                    for (int j = 0; j < 64; j++) segment.setAtIndex(JAVA_INT, j, i + j);
                    sum += segment.getAtIndex(JAVA_INT, i % 64);
                }
            }
            return sum;
        });
    }

    static MethodHandle link(String name, FunctionDescriptor type) {
        return Linker.nativeLinker().downcallHandle(SymbolLookup.loaderLookup().findOrThrow(name), type);
    }
}
