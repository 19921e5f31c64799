// exit: 1
import static java.lang.foreign.ValueLayout.*;
import static support.Report.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;

/** Downcalls and upcalls. It ends with an exception in an upcall, which stops the VM. */
public class ForeignCalls {
    static final Linker LINKER = Linker.nativeLinker();
    static final Arena ARENA = Arena.ofShared();
    static final AddressLayout INT_POINTER = ADDRESS.withTargetLayout(JAVA_INT);
    static Thread called;

    static MethodHandle down(String name, FunctionDescriptor descriptor, Linker.Option... options) {
        MemorySegment function = SymbolLookup.loaderLookup().or(LINKER.defaultLookup()).findOrThrow(name);
        return LINKER.downcallHandle(function, descriptor, options);
    }

    static MemorySegment up(String name, FunctionDescriptor descriptor) throws Exception {
        var target = MethodHandles.lookup().findStatic(ForeignCalls.class, name, descriptor.toMethodType());
        return LINKER.upcallStub(target, descriptor, ARENA);
    }

    static int compare(MemorySegment a, MemorySegment b) {
        return Integer.compare(a.get(JAVA_INT, 0), b.get(JAVA_INT, 0));
    }

    static MemorySegment bump(MemorySegment struct) {
        System.gc();
        MemorySegment result = ARENA.allocate(struct.byteSize(), 8).copyFrom(struct);
        for (long at = 0; at < struct.byteSize(); at += 8) result.set(JAVA_INT, at, result.get(JAVA_INT, at) + 1);
        return result;
    }

    static double many(byte a, float b, long c, double d, boolean e, float f, char g, double h, short i,
            float j, int k, double l, long m, float n, double o, float p, double q, long r, long s, long t) {
        show("many", a, b, c, d, e, f, (int) g, h, i, j, k, l, m, n, o, p, q, r, s, t);
        return 0.25;
    }

    static long threadBody(long argument) {
        called = Thread.currentThread();
        return argument + 1;
    }

    static long fail(long argument) {
        throw new IllegalStateException("cannot pass through C");
    }

    static void passStruct(String name, MemoryLayout... members) throws Throwable {
        StructLayout layout = MemoryLayout.structLayout(members);
        MemorySegment value = ARENA.allocate(layout);
        for (int i = 0; i < layout.byteSize() / 4; i++) value.setAtIndex(JAVA_INT, i, 100 * (i + 1));
        var result = (MemorySegment) down("pass" + name, FunctionDescriptor.of(layout, ADDRESS, layout))
                .invoke(ARENA, up("bump", FunctionDescriptor.of(layout, layout)), value);
        if (name.equals("Mixed")) result.set(JAVA_INT, 4, 0);
        show(name, Arrays.toString(result.toArray(JAVA_INT)));
    }

    static void systemLibrary() throws Throwable {
        var length = FunctionDescriptor.of(JAVA_LONG, ADDRESS);
        MethodHandle strlen = down("strlen", length);
        MemorySegment hello = ARENA.allocateFrom("hello");
        long total = 0;
        for (int i = 0; i < 5000; i++) total += (long) strlen.invokeExact(hello);
        show("strlen", total);
        MemorySegment onHeap = MemorySegment.ofArray("on the heap\0".getBytes()).asSlice(3);
        show("critical", down("strlen", length, Linker.Option.critical(true)).invoke(onHeap));
        show("powf", down("powf", FunctionDescriptor.of(JAVA_FLOAT, JAVA_FLOAT, JAVA_FLOAT)).invoke(2f, 10f));

        MemorySegment text = ARENA.allocate(64);
        down("snprintf", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_LONG, ADDRESS, JAVA_DOUBLE, JAVA_INT, ADDRESS),
                Linker.Option.firstVariadicArg(3)).invoke(text, 64L, ARENA.allocateFrom("%.2f %d %s"), 1.5, -2, hello);
        show("variadic", text.getString(0));

        MemorySegment state = ARENA.allocate(Linker.Option.captureStateLayout());
        MethodHandle close = down("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT), Linker.Option.captureCallState("errno"));
        show("errno", close.invoke(state, -1), state.get(JAVA_INT, 0));

        MemorySegment numbers = ARENA.allocateFrom(JAVA_INT, 5, -3, 9, 0, 7);
        down("qsort", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS))
                .invoke(numbers, 5L, 4L, up("compare", FunctionDescriptor.of(JAVA_INT, INT_POINTER, INT_POINTER)));
        show("sorted", Arrays.toString(numbers.toArray(JAVA_INT)));
    }

    public static void main(String[] args) throws Throwable {
        System.loadLibrary("ForeignCalls");
        systemLibrary();
        passStruct("Longs", JAVA_LONG, JAVA_LONG);
        passStruct("Doubles", JAVA_DOUBLE, JAVA_DOUBLE);
        passStruct("Floats", JAVA_FLOAT, JAVA_FLOAT, JAVA_FLOAT, JAVA_FLOAT);
        passStruct("Mixed", JAVA_INT, MemoryLayout.paddingLayout(4), JAVA_DOUBLE);
        passStruct("Large", JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);

        var many = FunctionDescriptor.of(JAVA_DOUBLE, JAVA_BYTE, JAVA_FLOAT, JAVA_LONG, JAVA_DOUBLE,
                JAVA_BOOLEAN, JAVA_FLOAT, JAVA_CHAR, JAVA_DOUBLE, JAVA_SHORT, JAVA_FLOAT, JAVA_INT, JAVA_DOUBLE,
                JAVA_LONG, JAVA_FLOAT, JAVA_DOUBLE, JAVA_FLOAT, JAVA_DOUBLE, JAVA_LONG, JAVA_LONG, JAVA_LONG);
        show("result", down("pass_many", many.appendArgumentLayouts(ADDRESS)).invoke((byte) -1, 2.5f, 3L, 4.5,
                true, 5.5f, '\uffff', 6.5, (short) -7, 8.5f, -9, 10.5, 11L, 12.5f, 13.5, 14.5f, 15.5, 16L, 17L, 18L,
                up("many", many)));

        var body = FunctionDescriptor.of(JAVA_LONG, JAVA_LONG);
        MethodHandle onNewThread = down("on_new_thread", FunctionDescriptor.of(JAVA_LONG, ADDRESS));
        show("thread", onNewThread.invoke(up("threadBody", body)), called.isDaemon(), called.isAlive());
        try (Arena brief = Arena.ofConfined()) {
            MemorySegment stub = LINKER.upcallStub(MethodHandles.identity(long.class), body, brief);
            show("round trip", LINKER.downcallHandle(stub, body).invoke(33L));
        }
        LINKER.downcallHandle(up("fail", body), body).invoke(0L);
        show("not reached");
    }
}
