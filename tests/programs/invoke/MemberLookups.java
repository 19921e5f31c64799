// options: -esa
import static java.lang.invoke.MethodType.methodType;
import static support.Report.*;

import java.lang.invoke.*;
import java.util.*;

/** What Lookup resolves, or why not, with the JDK's own assertions about the VM switched on. */
public class MemberLookups {
    interface Named {
        default String name() { return "default"; }
        private String secret() { return "secret"; }
        static String kind() { return "static"; }
    }

    static class Base implements Named {
        static int counter;
        final long fixed = 1;
        public final String last() { return "final"; }
        public String toString() { return "base"; }
    }

    static class Derived extends Base {
        public String name() { return "derived"; }
    }

    interface Finder {
        MethodHandle find() throws ReflectiveOperationException;
    }

    static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    static final MethodType TEXT = methodType(String.class);

    static void use(String label, Finder finder, Object... arguments) {
        attempt(label, () -> {
            try {
                MethodHandle handle = finder.find();
                return handle + " " + handle.invokeWithArguments(arguments) + " " + LOOKUP.revealDirect(handle);
            } catch (ReflectiveOperationException e) {
                return e.getClass() + " caused by " + (e.getCause() == null ? null : e.getCause().getClass());
            }
        });
    }

    public static void main(String[] args) throws Throwable {
        Derived derived = new Derived();
        for (Class<?> owner : List.of(Named.class, Base.class, Derived.class))
            for (String name : List.of("name", "secret", "kind", "last", "toString", "absent")) {
                use("virtual " + name, () -> LOOKUP.findVirtual(owner, name, TEXT), derived);
                use("static " + name, () -> LOOKUP.findStatic(owner, name, TEXT));
            }
        use("reflected", () -> LOOKUP.unreflect(Named.class.getMethod("name")), derived);
        use("constructor", () -> LOOKUP.findConstructor(Base.class, methodType(void.class)));
        use("no constructor", () -> LOOKUP.findConstructor(Base.class, methodType(void.class, int.class)));
        use("initializer", () -> LOOKUP.findStatic(MemberLookups.class, "<clinit>", methodType(void.class)));
        use("primitive", () -> LOOKUP.findVirtual(int.class, "toString", TEXT), 1);
        use("array", () -> LOOKUP.findVirtual(int[].class, "getClass", methodType(Class.class)), new int[0]);
        use("inherited field", () -> LOOKUP.findStaticSetter(Derived.class, "counter", int.class), 5);
        use("wrong kind", () -> LOOKUP.findGetter(Derived.class, "counter", int.class), derived);
        use("final field", () -> LOOKUP.findSetter(Base.class, "fixed", long.class), derived, 2);
        use("private", () -> LOOKUP.findVirtual(String.class, "coder", methodType(byte.class)), "");
        use("public", () -> MethodHandles.publicLookup().findVirtual(String.class, "length", methodType(int.class)), "ab");
        MethodHandles.Lookup inside = MethodHandles.privateLookupIn(Derived.class, LOOKUP);
        show("special", inside.findSpecial(Base.class, "name", TEXT, Derived.class).invoke(derived));
        MethodHandle invoker = LOOKUP.findVirtual(MethodHandle.class, "invokeExact", TEXT);
        show("invoker", invoker.invoke(MethodHandles.constant(String.class, "constant")));
        attemptKind("reflective invoke", () -> MethodHandle.class.getMethod("invoke", Object[].class).invoke(invoker, (Object) args));
        MethodHandle sensitive = LOOKUP.findStatic(MethodHandles.class, "lookup", methodType(MethodHandles.Lookup.class));
        show("caller", sensitive.invoke());
    }
}
