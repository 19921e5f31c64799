// Method handles of each kind, their combinators, and var handles in each access mode.
import static support.Report.*;

import module java.base;
import static java.lang.invoke.MethodType.methodType;

public class Handles {
    static long total;
    int count;
    byte small;
    double ratio;
    String name = "a";

    private String describe(int n, double d) {
        return name + n + d;
    }

    static String recover(ArithmeticException e, int a) {
        return e.getMessage() + " for " + a;
    }

    static String divide(int a, int b) {
        return Integer.toString(a / b);
    }

    public static void main(String[] args) throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        Handles o =
                (Handles)
                        lookup.findConstructor(Handles.class, methodType(void.class)).invokeExact();
        MethodHandle describe =
                lookup.findVirtual(
                        Handles.class,
                        "describe",
                        methodType(String.class, int.class, double.class));
        MethodHandle divide =
                lookup.findStatic(
                        Handles.class, "divide", methodType(String.class, int.class, int.class));
        show(
                "direct",
                describe,
                (String) describe.invokeExact(o, 1, 2.5),
                describe.invoke(o, (short) 3, Integer.valueOf(4)),
                lookup.revealDirect(divide));
        attempt("inexact", () -> (Object) divide.invokeExact(1, 2));
        attempt(
                "interface",
                () ->
                        lookup.findVirtual(List.class, "size", methodType(int.class))
                                .invoke(List.of(1, 2)));
        attempt(
                "varargs",
                () ->
                        lookup.findStatic(
                                        Arrays.class,
                                        "asList",
                                        methodType(List.class, Object[].class))
                                .invoke(1, "b", 3.0));
        attemptKind(
                "absent", () -> lookup.findStatic(Handles.class, "absent", methodType(void.class)));
        attemptKind(
                "private",
                () ->
                        MethodHandles.publicLookup()
                                .findStatic(Handles.class, "divide", divide.type()));
        attempt(
                "permute",
                () -> MethodHandles.permuteArguments(divide, divide.type(), 1, 0).invoke(2, 10));
        attempt("spread", () -> divide.asSpreader(int[].class, 2).invoke(new int[] {9, 3}));
        attempt(
                "catch",
                () ->
                        MethodHandles.catchException(
                                        divide,
                                        ArithmeticException.class,
                                        lookup.findStatic(
                                                Handles.class,
                                                "recover",
                                                methodType(
                                                        String.class,
                                                        ArithmeticException.class,
                                                        int.class)))
                                .invoke(7, 0));
        attempt(
                "filter",
                () ->
                        MethodHandles.filterReturnValue(
                                        MethodHandles.insertArguments(describe.bindTo(o), 0, 8),
                                        lookup.findVirtual(
                                                String.class, "length", methodType(int.class)))
                                .invokeWithArguments(0.125));
        lookup.findStaticSetter(Handles.class, "total", long.class).invokeExact(1L << 40);

        VarHandle count = lookup.findVarHandle(Handles.class, "count", int.class),
                small = lookup.findVarHandle(Handles.class, "small", byte.class);
        VarHandle ratio = lookup.findVarHandle(Handles.class, "ratio", double.class),
                name = lookup.findVarHandle(Handles.class, "name", String.class);
        show(
                "int",
                count.compareAndSet(o, 0, 5),
                count.compareAndSet(o, 0, 6),
                count.getAndAdd(o, 2),
                count.getAndBitwiseXor(o, 1),
                count.getAcquire(o));
        show(
                "others",
                small.getAndAdd(o, (byte) -3),
                o.small,
                ratio.compareAndSet(o, -0.0, 1.0),
                name.compareAndExchange(o, "a", "b"),
                o.name);
        show(
                "static",
                lookup.findStaticVarHandle(Handles.class, "total", long.class).getAndSet(1L),
                total);
        VarHandle element = MethodHandles.arrayElementVarHandle(Object[].class);
        attemptKind(
                "store check",
                () -> {
                    element.setVolatile(new String[1], 0, 1);
                    return 0;
                });
        attempt("bounds", () -> element.get(new Object[1], 1));
        attemptKind("unsupported mode", () -> name.getAndAdd(o, "c"));
        byte[] bytes = new byte[9];
        MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN)
                .set(bytes, 1, 0x0102030405060708L);
        show("view", Arrays.toString(bytes));
    }
}
