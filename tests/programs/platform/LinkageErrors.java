// Malformed, unverifiable and incompatible classes fail with the error the specification names.
import static support.Report.*;

import module java.base;
import static java.lang.constant.ConstantDescs.*;

public class LinkageErrors {
    public static class Target {
        public int field;
        public static final int FIXED = Integer.parseInt("1");

        public void virtual() {}

        private static void secret() {}
    }

    static final ClassDesc SELF = ClassDesc.of("Generated"),
            TARGET = ClassDesc.of("LinkageErrors$Target"),
            RUNNABLE = ClassDesc.of("java.lang.Runnable");

    static byte[] build(Consumer<ClassBuilder> shape) {
        return ClassFile.of(ClassFile.StackMapsOption.DROP_STACK_MAPS).build(SELF, shape);
    }

    static Class<?> define(byte[] bytes) {
        return new ClassLoader() {
            Class<?> define() {
                return defineClass("Generated", bytes, 0, bytes.length);
            }
        }.define();
    }

    static Object run(Consumer<CodeBuilder> body) throws Throwable {
        Class<?> c =
                define(
                        build(
                                b ->
                                        b.withInterfaceSymbols(RUNNABLE)
                                                .withMethodBody(
                                                        INIT_NAME,
                                                        MTD_void,
                                                        ClassFile.ACC_PUBLIC,
                                                        m ->
                                                                m.aload(0)
                                                                        .invokespecial(
                                                                                CD_Object,
                                                                                INIT_NAME, MTD_void)
                                                                        .return_())
                                                .withMethodBody(
                                                        "test",
                                                        MTD_void,
                                                        ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC,
                                                        body.andThen(CodeBuilder::return_))));
        try {
            c.getMethod("test").invoke(null);
            return "ran";
        } catch (InvocationTargetException e) {
            return "at run time " + e.getCause().getClass().getName();
        }
    }

    public static void main(String[] args) {
        byte[] good = build(b -> {});
        attemptKind("well formed", () -> define(good));
        attemptKind(
                "bad magic",
                () -> {
                    byte[] b = good.clone();
                    b[0] = 0;
                    return define(b);
                });
        attemptKind("truncated", () -> define(Arrays.copyOf(good, good.length - 3)));
        attemptKind("trailing bytes", () -> define(Arrays.copyOf(good, good.length + 1)));
        attemptKind("future version", () -> define(build(b -> b.withVersion(99, 0))));
        attemptKind(
                "duplicate field",
                () -> define(build(b -> b.withField("f", CD_int, 0).withField("f", CD_int, 0))));
        attemptKind("own superclass", () -> define(build(b -> b.withSuperclass(SELF))));
        attemptKind("final superclass", () -> define(build(b -> b.withSuperclass(CD_String))));
        attemptKind(
                "interface as superclass", () -> define(build(b -> b.withSuperclass(RUNNABLE))));
        attemptKind("class as interface", () -> define(build(b -> b.withInterfaceSymbols(TARGET))));
        attempt(
                "absent superclass",
                () -> define(build(b -> b.withSuperclass(ClassDesc.of("no.Such")))));
        attemptKind("verifiable", () -> run(c -> c.iconst_0().pop()));
        attemptKind("int as reference", () -> run(c -> c.iconst_0().arraylength().pop()));
        attemptKind("half a long", () -> run(c -> c.lconst_0().pop().pop()));
        attemptKind("unset local", () -> run(c -> c.iload(2).pop()));
        attemptKind("wrong return", () -> run(c -> c.iconst_0().ireturn()));
        attemptKind(
                "unconstructed object",
                () -> run(c -> c.new_(TARGET).invokevirtual(TARGET, "virtual", MTD_void)));
        attemptKind(
                "wrong receiver",
                () -> run(c -> c.ldc("s").getfield(TARGET, "field", CD_int).pop()));
        attemptKind(
                "no stack map",
                () ->
                        run(
                                c -> {
                                    Label l = c.newLabel();
                                    c.iconst_0().ifeq(l).nop().labelBinding(l);
                                }));
        attemptKind("absent class", () -> run(c -> c.new_(ClassDesc.of("no.Such")).pop()));
        attemptKind("absent field", () -> run(c -> c.getstatic(TARGET, "FIXED", CD_long).pop2()));
        attemptKind("absent method", () -> run(c -> c.invokestatic(TARGET, "absent", MTD_void)));
        attemptKind("private method", () -> run(c -> c.invokestatic(TARGET, "secret", MTD_void)));
        attemptKind("final field", () -> run(c -> c.iconst_0().putstatic(TARGET, "FIXED", CD_int)));
        attemptKind(
                "instance field as static",
                () -> run(c -> c.getstatic(TARGET, "field", CD_int).pop()));
        attemptKind(
                "instance method as static",
                () -> run(c -> c.invokestatic(TARGET, "virtual", MTD_void)));
        attemptKind(
                "not an implementation",
                () -> run(c -> c.ldc("s").invokeinterface(RUNNABLE, "run", MTD_void)));
        attemptKind("abstract class", () -> run(c -> c.new_(CD_Number).pop()));
        attemptKind(
                "unimplemented",
                () ->
                        run(
                                c ->
                                        c.new_(SELF)
                                                .dup()
                                                .invokespecial(SELF, INIT_NAME, MTD_void)
                                                .invokeinterface(RUNNABLE, "run", MTD_void)));
        attempt("no native code", () -> unbound(1));
    }

    static native int unbound(long argument);
}
