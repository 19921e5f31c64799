import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.RandomAccess;
import java.util.TreeSet;
import java.util.function.IntUnaryOperator;

/** The ways of reaching code and data whose target is known only at run time. */
public class Calls {
    interface Shape {
        int area(int scale);
    }

    record Square(int side) implements Shape {
        public int area(int scale) { return side * side * scale; }
    }

    record Strip(int length) implements Shape {
        public int area(int scale) { return length * scale; }
    }

    record Wedge(int side) implements Shape {
        public int area(int scale) { return side * scale / 2; }
    }

    record Dot() implements Shape {
        public int area(int scale) { return 1; }
    }

    static final class Cell {
        int value;

        Cell(int value) { this.value = value; }

        int mix(int other) { return value * 31 ^ other; }
    }

    static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    static final MethodHandle MIX = findMix();
    static final VarHandle VALUE = findValue();

    public static void main(String[] args) throws Exception {
        reflection();
        handles();
        dispatch();
    }

    static void reflection() throws Exception {
        Cell cell = new Cell(3);
        Method mix = Cell.class.getDeclaredMethod("mix", int.class);
        Field value = Cell.class.getDeclaredField("value");
        Constructor<Cell> make = Cell.class.getDeclaredConstructor(int.class);
        Sweep.row("Method.invoke", 10_000, size -> () -> {
            long sum = 0;
            for (int i = 0; i < size; i++) sum += (int) mix.invoke(cell, i);
            return sum;
        });
        Sweep.row("Field get and set", 10_000, size -> () -> {
            value.setInt(cell, 0);
            for (int i = 0; i < size; i++) value.set(cell, value.getInt(cell) + i);
            return cell.value;
        });
        Sweep.row("Constructor.newInstance", 10_000, size -> () -> {
            long sum = 0;
            for (int i = 0; i < size; i++) sum += make.newInstance(i).value;
            return sum;
        });
        Sweep.row("member lookup", 1000, size -> () -> {
            long sum = 0;
            for (int i = 0; i < size; i++) {
                sum += ArrayList.class.getMethod("get", int.class).getModifiers();
                sum += Class.forName("java.util.HashMap").getModifiers();
            }
            return sum;
        });
        Sweep.row("class queries", 10_000, size -> {
            Object[] values = mixedValues(size);
            return () -> {
                long sum = 0;
                for (Object each : values) {
                    Class<?> cls = each.getClass();
                    if (List.class.isAssignableFrom(cls) || cls.isArray() || cls.isInterface()) sum++;
                    if (cls.getSuperclass() == Object.class) sum += cls.getName().length();
                }
                return sum;
            };
        });
        Sweep.row("array reflection", 10_000, size -> () -> {
            long sum = 0;
            for (int i = 0; i < size; i++) {
                Object array = Array.newInstance(i % 2 == 0 ? Cell.class : Object.class, 4);
                Array.set(array, i % 4, cell);
                sum += Array.get(array, 0) == null ? Array.getLength(array) : 1;
            }
            return sum;
        });
        Sweep.row("proxy", 10_000, size -> {
            Shape square = new Square(3);
            Shape proxy = (Shape) Proxy.newProxyInstance(Shape.class.getClassLoader(),
                    new Class<?>[] {Shape.class}, (_, method, given) -> method.invoke(square, given));
            return () -> {
                long sum = 0;
                for (int i = 0; i < size; i++) sum += proxy.area(i);
                return sum;
            };
        });
    }

    static void handles() throws Exception {
        Cell cell = new Cell(3);
        Sweep.row("constant method handle", 10_000, size -> () -> {
            long sum = 0;
            try {
                for (int i = 0; i < size; i++) sum += (int) MIX.invokeExact(cell, i);
            } catch (Throwable thrown) {
                throw new AssertionError(thrown);
            }
            return sum;
        });
        Sweep.row("variable method handle", 10_000, size -> {
            MethodHandle bound = MIX.bindTo(cell);
            MethodHandle[] handles = {bound, MethodHandles.filterReturnValue(bound, bound)};
            return () -> {
                long sum = 0;
                try {
                    for (int i = 0; i < size; i++) sum += (long) handles[i & 1].invoke(i);
                } catch (Throwable thrown) {
                    throw new AssertionError(thrown);
                }
                return sum;
            };
        });
        Sweep.row("var handle", 10_000, size -> () -> {
            VALUE.set(cell, 0);
            for (int i = 0; i < size; i++) VALUE.setRelease(cell, (int) VALUE.getAcquire(cell) + i);
            return cell.value;
        });
        Sweep.row("handle lookup", 200, size -> () -> {
            long sum = 0;
            for (int i = 0; i < size; i++) sum += findMix().bindTo(cell).type().parameterCount();
            return sum;
        });
    }

    static void dispatch() throws Exception {
        Sweep.row("capturing lambdas", 10_000, size -> () -> {
            IntUnaryOperator[] steps = new IntUnaryOperator[8];
            int value = 0;
            for (int i = 0; i < size; i++) {
                int step = i;
                steps[i % 8] = i % 3 == 0 ? x -> x + step : i % 3 == 1 ? x -> x ^ step : x -> x - step;
                value = steps[i % 8 / 2].applyAsInt(value);
            }
            return value;
        });
        Sweep.row("interface calls", 10_000, size -> {
            Shape[] kinds = {new Square(2), new Strip(3), new Wedge(4), new Dot()};
            Shape[] shapes = new Shape[size];
            for (int i = 0; i < size; i++) shapes[i] = kinds[i % kinds.length];
            return () -> {
                long sum = 0;
                for (Shape shape : shapes) sum += shape.area(3);
                return sum;
            };
        });
        Sweep.row("interface tests", 10_000, size -> {
            Object[] values = mixedValues(size);
            return () -> {
                long sum = 0;
                for (Object each : values) {
                    if (each instanceof RandomAccess) sum += 1;
                    if (each instanceof Comparable) sum += 100;
                    if (each instanceof Iterable) sum += 10_000;
                }
                return sum;
            };
        });
        Sweep.row("type switch", 10_000, size -> {
            Object[] values = mixedValues(size);
            return () -> {
                long sum = 0;
                for (Object each : values) {
                    sum += switch (each) {
                        case String text -> text.length();
                        case Square(int side) -> side;
                        case List<?> _ -> 7;
                        case int[] array -> array.length;
                        default -> 1;
                    };
                }
                return sum;
            };
        });
    }

    static Object[] mixedValues(int size) {
        Object[] kinds = {"text", 7, new ArrayList<>(), new HashMap<>(), new TreeSet<>(),
                new ArrayDeque<>(), new Square(5), new int[3]};
        Object[] values = new Object[size];
        for (int i = 0; i < size; i++) values[i] = kinds[i % kinds.length];
        return values;
    }

    static MethodHandle findMix() {
        try {
            return LOOKUP.findVirtual(Cell.class, "mix", MethodType.methodType(int.class, int.class));
        } catch (ReflectiveOperationException missing) {
            throw new AssertionError(missing);
        }
    }

    static VarHandle findValue() {
        try {
            return LOOKUP.findVarHandle(Cell.class, "value", int.class);
        } catch (ReflectiveOperationException missing) {
            throw new AssertionError(missing);
        }
    }
}
