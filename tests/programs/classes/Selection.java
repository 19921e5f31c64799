// Method selection in random hierarchies: overriding across packages, and default methods.
import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;
import static support.Generated.type;

import module java.base;
import support.Generated;

public class Selection {
    static final MethodTypeDesc NAMES = MethodTypeDesc.of(CD_String);
    static final int[] ACCESS = {ACC_PUBLIC, ACC_PROTECTED, 0, 0, 0};
    static final Random random = new Random(1);

    static void declare(ClassBuilder b, String owner, int flags) {
        if ((flags & ACC_ABSTRACT) != 0) b.withMethod("m", NAMES, flags, m -> {});
        else b.withMethodBody("m", NAMES, flags, c -> c.ldc(owner).areturn());
    }

    /** A method that calls m, as named through its own type, on its argument. */
    static void addCaller(ClassBuilder b, String owner, boolean isInterface) {
        b.withMethodBody("call", MethodTypeDesc.of(CD_String, CD_Object), ACC_PUBLIC | ACC_STATIC,
            c -> c.aload(0).checkcast(type(owner))
                .invoke(isInterface ? Opcode.INVOKEINTERFACE : Opcode.INVOKEVIRTUAL,
                    type(owner), "m", NAMES, isInterface).areturn());
    }

    static void callAll(Generated g, List<String> types, String receiver) throws Exception {
        Object instance = g.initialize(receiver).getConstructor().newInstance();
        StringBuilder line = new StringBuilder(receiver).append(':');
        for (String name : types) {
            Class<?> cls = g.initialize(name);
            if (!cls.isInstance(instance)) continue;
            try {
                line.append(' ').append(cls.getDeclaredMethod("call", Object.class).invoke(null, instance));
            } catch (InvocationTargetException e) {
                boolean unselectable = e.getCause() instanceof IncompatibleClassChangeError
                    && !(e.getCause() instanceof NoSuchMethodError || e.getCause() instanceof IllegalAccessError);
                line.append(' ').append(unselectable ? "none" : e.getCause().getClass().getSimpleName());
            }
        }
        System.out.println(line);
    }

    static void packages() throws Exception {
        Generated g = new Generated("g", null);
        List<String> names = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            String name = "pq".charAt(random.nextInt(2)) + ".C" + i;
            g.add(name, ACC_PUBLIC, i == 0 ? "java.lang.Object" : names.getLast(), b -> {
                declare(b, name, ACCESS[random.nextInt(ACCESS.length)]);
                addCaller(b, name, false);
            });
            names.add(name);
        }
        callAll(g, names, names.getLast());
    }

    static List<ClassDesc> someOf(List<String> names) {
        return names.stream().filter(name -> random.nextInt(5) < 2).map(Generated::type).toList();
    }

    static void defaults() throws Exception {
        int[] kinds = {ACC_PUBLIC, ACC_PUBLIC, ACC_PUBLIC | ACC_ABSTRACT};
        Generated g = new Generated("g", null);
        List<String> interfaces = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            String name = "I" + i;
            g.add(name, ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT, b -> {
                b.withInterfaceSymbols(someOf(interfaces));
                if (random.nextInt(4) > 0) declare(b, name, kinds[random.nextInt(kinds.length)]);
                addCaller(b, name, true);
            });
            interfaces.add(name);
        }
        List<String> types = new ArrayList<>(interfaces);
        for (String name : List.of("A", "B")) {
            g.add(name, ACC_PUBLIC, name.equals("A") ? "java.lang.Object" : "A", b -> {
                b.withInterfaceSymbols(someOf(interfaces));
                if (random.nextInt(8) == 0) declare(b, name, kinds[random.nextInt(kinds.length)]);
                addCaller(b, name, false);
            });
            types.add(name);
        }
        callAll(g, types, "B");
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 100; i++) {
            packages();
            defaults();
        }
    }
}
