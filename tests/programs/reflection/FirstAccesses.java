// modes: -batch
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;

/** Each way to read and write each kind of field: at first, after a fault, and once it is hot. */
public class FirstAccesses {
    static class Holder {
        boolean z = true;
        byte b = -3;
        char c = '\uff01';
        short s = -300;
        int i = 1 << 25 | 1;
        volatile long j = 1L << 40;
        float f = 1.5f;
        double d = -2.25;
        CharSequence text = "text";
        final int fixed = Integer.parseInt("7");
        static long shared = 9;
        static volatile Object any;
        static final Integer CONSTANT = 11;
    }

    static class Failing {
        static int value = 1 / Integer.parseInt("0");
    }

    record Point(int x) {}

    /** Its fields have new accessors in each copy of the class. */
    static class Copier extends ClassLoader {
        Class<?> copy(byte[] file) {
            return defineClass(null, file, 0, file.length);
        }
    }

    static final Object[] VALUES = {false, (byte) -1, 'A', (short) 2, 3, 4L, 5.5f, 6.5, "s", null};
    static final int HOT_CALLS = 10_100;
    static byte[] holderFile;

    static Object newHolder() throws Exception {
        var constructor = new Copier().copy(holderFile).getDeclaredConstructor();
        constructor.setAccessible(true);
        return constructor.newInstance();
    }

    static String outcome(Method access, Field field, Object... arguments) throws Exception {
        try {
            Object result = access.invoke(field, arguments);
            return result == null ? "null" : result.getClass().getSimpleName() + " " + result;
        } catch (InvocationTargetException | IllegalArgumentException e) {
            // Method.invoke takes an exception from the package of accessors for its own fault.
            Throwable cause = e.getCause();
            return cause instanceof NullPointerException ? "no object" : cause.toString();
        }
    }

    static void tryAll(Method access, Object... value) throws Exception {
        Object holder = newHolder();
        for (Field field : holder.getClass().getDeclaredFields()) {
            field.setAccessible(true);
            var line = new StringBuilder(access.getName() + " " + field.getName());
            for (Object target : new Object[] {holder, "stranger", null, holder}) {
                Object[] arguments = value.length == 0
                    ? new Object[] {target} : new Object[] {target, value[0]};
                line.append(" | ").append(outcome(access, field, arguments));
                line.append(", ").append(field.get(holder));
            }
            System.out.println(line);
        }
    }

    static void tryEachAccess() throws Exception {
        Method[] methods = Field.class.getDeclaredMethods();
        Arrays.sort(methods, Comparator.comparing(Method::toString));
        for (Method access : methods) {
            Class<?>[] types = access.getParameterTypes();
            if (!access.getName().matches("[gs]et.*") || types.length == 0) continue;
            if (types[0] != Object.class) continue;
            if (types.length == 1) {
                tryAll(access);
                continue;
            }
            Class<?> box = java.lang.invoke.MethodType.methodType(types[1]).wrap().returnType();
            for (Object value : VALUES) {
                if (box != Object.class && !box.isInstance(value)) continue;
                tryAll(access, new Object[] {value});
            }
        }
    }

    public static void main(String[] arguments) throws Exception {
        holderFile = FirstAccesses.class.getResourceAsStream("FirstAccesses$Holder.class")
            .readAllBytes();
        tryEachAccess();

        Holder holder = new Holder();
        Field counter = Holder.class.getDeclaredField("j");
        for (int i = 0; i < HOT_CALLS; i++) counter.setLong(holder, counter.getLong(holder) + i);
        System.out.println(holder.j);
        Object box = Holder.class.getDeclaredField("b").get(holder);
        System.out.println(box == Byte.valueOf(holder.b));

        Method set = Field.class.getMethod("set", Object.class, Object.class);
        Field component = Point.class.getDeclaredField("x");
        component.setAccessible(true);
        System.out.println(outcome(set, component, new Point(1), 2));
        System.out.println(outcome(set, Holder.class.getDeclaredField("fixed"), holder, 2));
        System.out.println(outcome(set, Failing.class.getDeclaredField("value"), null, 2));
    }
}
