// Subtype tests among deep classes, interfaces and their arrays, and the placing of fields.
import module java.base;

public class Subtypes {
    interface I {}
    interface J extends I {}
    static class A { byte a = 1; }
    static class B extends A { long b = 2; Object c = "c"; }
    static class C extends B implements J { short d = 3; byte e = 4; }
    static class D extends C { double f = 5; boolean g = true; }
    static class E extends D { char h = 'h'; Object i = "i"; }
    static class F extends E { float j = 6; }
    static class G extends F implements Cloneable { byte k = 7; long l = 8; }
    static class H extends G { int m = 9; }
    static class K extends H { byte n = 10; }

    public static void main(String[] args) throws Exception {
        List<Class<?>> types = new ArrayList<>();
        for (Class<?> type : List.of(K.class, Object.class, int.class, long.class, I.class, J.class,
                Cloneable.class, Serializable.class, A.class, E.class, F.class, G.class, H.class)) {
            for (int dimensions = 0; dimensions <= 9; dimensions++, type = type.arrayType()) {
                if (dimensions < 3 || dimensions > 6) types.add(type);
            }
        }
        for (Class<?> type : types) {
            StringBuilder row = new StringBuilder();
            for (Class<?> other : types) row.append(other.isAssignableFrom(type) ? 'x' : '.');
            System.out.println(row + " " + type.getName() + " " + type.getModifiers());
        }
        K instance = new K();
        System.gc();
        for (Class<?> type = K.class; type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) System.out.println(field.get(instance));
        }
    }
}
