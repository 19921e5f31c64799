// Defines and links each class file of a folder in a loader of its own, and prints a line for each.
// Given a second argument, it also calls their static methods, with zeros and nulls.
import module java.base;
import java.lang.reflect.Array;

public class Linker extends ClassLoader {
    Linker() { super(null); }

    static String call(Class<?> c) throws ReflectiveOperationException {
        for (Method method : c.getDeclaredMethods()) {
            if (!Modifier.isStatic(method.getModifiers())) continue;
            Object[] zeros = Stream.of(method.getParameterTypes()).map(type -> Array.get(Array.newInstance(type, 1), 0)).toArray();
            method.setAccessible(true);
            try {
                return "returned " + Arrays.deepToString(new Object[] {method.invoke(null, zeros)});
            } catch (InvocationTargetException e) {
                return "threw " + e.getCause().getClass();
            }
        }
        return "nothing to call";
    }

    String link(byte[] bytes, boolean calls) throws ReflectiveOperationException {
        try {
            Class<?> c = defineClass(null, bytes, 0, bytes.length);
            c.getConstructors();
            return calls ? call(c) : "accepted";
        } catch (LinkageError e) {
            // What follows the first line of a VerifyError is a dump, in which VMs differ.
            return e.toString().lines().findFirst().get();
        }
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; Files.exists(Path.of(args[0], i + ".class")); i++) {
            byte[] bytes = Files.readAllBytes(Path.of(args[0], i + ".class"));
            System.out.println(new Linker().link(bytes, args.length > 1));
        }
    }
}
