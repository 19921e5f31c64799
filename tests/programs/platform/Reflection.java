// Class metadata, generic signatures, reflective calls and access checks.
import static support.Report.*;

import module java.base;

public class Reflection {
    public static class Sample<T extends Comparable<T>> extends AbstractList<T>
            implements RandomAccess {
        public static final int LIMIT = 3;
        protected volatile Map<String, ? super T[]> table;
        private final long id;

        private Sample(long id) {
            this.id = id;
        }

        public T get(int index) throws IllegalStateException {
            throw new IllegalStateException("get " + index);
        }

        public int size() {
            return 0;
        }

        static synchronized double scale(double factor, int... values) {
            return factor * values.length;
        }
    }

    public static void main(String[] args) throws Exception {
        class Local {}
        for (Class<?> c :
                new Class<?>[] {
                    Sample.class,
                    Local.class,
                    new Object() {}.getClass(),
                    int[][].class,
                    void.class,
                    Map.Entry.class
                })
            show(
                    "class",
                    c.getName(),
                    c.getSimpleName(),
                    c.getCanonicalName(),
                    c.getModifiers(),
                    c.getSuperclass(),
                    List.of(c.getInterfaces()),
                    c.getDeclaringClass(),
                    c.getEnclosingMethod(),
                    c.getNestHost(),
                    c.descriptorString());
        Class<?> c = Sample.class;
        show("generic", c.toGenericString(), c.getGenericSuperclass());
        Stream.of(c.getDeclaredFields())
                .map(Field::toGenericString)
                .sorted()
                .forEach(s -> show("field", s));
        Stream.of(c.getDeclaredMethods())
                .map(m -> m.toGenericString() + " bridge=" + m.isBridge())
                .sorted()
                .forEach(s -> show("method", s));
        Constructor<?> constructor = c.getDeclaredConstructor(long.class);
        Object o = constructor.newInstance('A');
        Method scale = c.getDeclaredMethod("scale", double.class, int[].class);
        show("parameters", List.of(scale.getParameters()), scale.isVarArgs());
        attempt("widening", () -> scale.invoke(null, 2, new int[3]));
        attemptKind("wrong type", () -> scale.invoke(null, "2", null));
        attempt("wrong count", () -> scale.invoke(null));
        try {
            List.class.getMethod("get", int.class).invoke(o, 4);
        } catch (InvocationTargetException e) {
            show("target", e.getCause());
        }
        Field id = c.getDeclaredField("id");
        attempt("read", () -> id.getDouble(o));
        attemptKind("narrowing", () -> id.getInt(o));
        attempt(
                "final",
                () -> {
                    id.set(o, 1L);
                    return 0;
                });
        id.setAccessible(true);
        id.setLong(o, -9);
        show("written", id.get(o), c.getField("LIMIT").get(null));
        attempt("absent", () -> c.getMethod("absent", int.class));
        attemptKind(
                "encapsulated",
                () -> {
                    String.class.getDeclaredField("value").setAccessible(true);
                    return 0;
                });
        attemptKind("abstract", () -> Number.class.getConstructor().newInstance());
        Object grid = Array.newInstance(short.class, 2, 2);
        Array.setByte(Array.get(grid, 1), 0, (byte) -3);
        show("array", Arrays.deepToString((Object[]) grid), Array.getLong(Array.get(grid, 1), 0));
        attemptKind(
                "array narrowing",
                () -> {
                    Array.setInt(Array.get(grid, 0), 0, 1);
                    return 0;
                });
    }
}
