// Valid bytecode that javac never emits.
import static support.Report.*;

import module java.base;
import static java.lang.constant.ConstantDescs.*;

public class RawBytecode {
    static final ClassDesc SELF = ClassDesc.of("Generated"), HOST = ClassDesc.of("RawBytecode");
    static int bootstraps;

    public static Object constant(
            MethodHandles.Lookup lookup, String name, Class<?> type, long value) {
        return name + value + "#" + ++bootstraps;
    }

    public static CallSite site(MethodHandles.Lookup lookup, String name, MethodType type) {
        return new ConstantCallSite(MethodHandles.constant(int.class, ++bootstraps));
    }

    static Object run(int version, ClassDesc result, Consumer<CodeBuilder> body) throws Throwable {
        ClassFile format =
                version < 50
                        ? ClassFile.of(ClassFile.StackMapsOption.DROP_STACK_MAPS)
                        : ClassFile.of();
        byte[] bytes =
                format.build(
                        SELF,
                        c ->
                                c.withVersion(version, 0)
                                        .withField("flag", CD_boolean, ClassFile.ACC_STATIC)
                                        .withMethodBody(
                                                "run",
                                                MethodTypeDesc.of(result),
                                                ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC,
                                                body));
        Class<?> c =
                new ClassLoader() {
                    Class<?> define() {
                        return defineClass(null, bytes, 0, bytes.length);
                    }
                }.define();
        try {
            return c.getMethod("run").invoke(null);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    /** Pushes 1..count, shuffles, and returns the resulting stack as digits, top first. */
    static Object shuffle(int count, int after, Consumer<CodeBuilder> op) throws Throwable {
        return run(
                69,
                CD_int,
                c -> {
                    for (int i = 1; i <= count; i++) c.loadConstant(i);
                    op.accept(c);
                    for (int i = 1; i < after; i++) c.bipush(10).imul().iadd();
                    c.ireturn();
                });
    }

    public static void main(String[] args) {
        attempt("swap", () -> shuffle(3, 3, c -> c.swap().nop()));
        attempt("pop2 of two", () -> shuffle(4, 2, CodeBuilder::pop2));
        attempt("dup2_x1 of two", () -> shuffle(3, 5, CodeBuilder::dup2_x1));
        attempt("dup2_x2 of four", () -> shuffle(4, 6, CodeBuilder::dup2_x2));
        attempt(
                "dup_x2 over a long",
                () ->
                        run(
                                69,
                                CD_long,
                                c ->
                                        c.loadConstant(1L << 40)
                                                .iconst_3()
                                                .dup_x2()
                                                .lshl()
                                                .dup2_x1()
                                                .pop2()
                                                .lshr()
                                                .lreturn()));
        attempt(
                "dup2_x2 of longs",
                () ->
                        run(
                                69,
                                CD_long,
                                c ->
                                        c.loadConstant(100L)
                                                .loadConstant(7L)
                                                .dup2_x2()
                                                .lrem()
                                                .lsub()
                                                .lreturn()));
        attempt(
                "subroutine",
                () ->
                        run(
                                49,
                                CD_int,
                                c -> {
                                    Label sub = c.newLabel();
                                    c.iconst_1()
                                            .istore(0)
                                            .with(DiscontinuedInstruction.JsrInstruction.of(sub))
                                            .with(
                                                    DiscontinuedInstruction.JsrInstruction.of(
                                                            Opcode.JSR_W, sub))
                                            .iload(0)
                                            .ireturn();
                                    c.labelBinding(sub)
                                            .astore(300)
                                            .iinc(0, 20)
                                            .with(DiscontinuedInstruction.RetInstruction.of(300));
                                }));
        attempt(
                "goto_w",
                () ->
                        run(
                                69,
                                CD_int,
                                c -> {
                                    Label back = c.newLabel(), ahead = c.newLabel();
                                    c.iconst_4()
                                            .branch(Opcode.GOTO_W, ahead)
                                            .labelBinding(back)
                                            .ineg()
                                            .ireturn()
                                            .labelBinding(ahead)
                                            .iconst_2()
                                            .ishl()
                                            .branch(Opcode.GOTO_W, back);
                                }));
        attempt(
                "boolean field keeps one bit",
                () ->
                        run(
                                69,
                                CD_int,
                                c ->
                                        c.bipush(6)
                                                .putstatic(SELF, "flag", CD_boolean)
                                                .getstatic(SELF, "flag", CD_boolean)
                                                .ireturn()));
        attempt(
                "boolean array keeps one bit",
                () ->
                        run(
                                69,
                                CD_int,
                                c ->
                                        c.iconst_1()
                                                .newarray(TypeKind.BOOLEAN)
                                                .dup()
                                                .iconst_0()
                                                .iconst_3()
                                                .bastore()
                                                .iconst_0()
                                                .baload()
                                                .ireturn()));
        attempt("byte return narrows", () -> run(69, CD_byte, c -> c.sipush(0x1f0).ireturn()));
        attempt(
                "return over a full stack",
                () -> run(69, CD_int, c -> c.dconst_1().aconst_null().iconst_5().ireturn()));
        attempt(
                "method type",
                () ->
                        run(
                                69,
                                CD_Object,
                                c -> c.ldc(MethodTypeDesc.of(CD_long, CD_String)).areturn()));
        attempt(
                "method handle",
                () ->
                        ((MethodHandle)
                                        run(
                                                69,
                                                CD_Object,
                                                c ->
                                                        c.ldc(
                                                                        MethodHandleDesc.ofMethod(
                                                                                DirectMethodHandleDesc
                                                                                        .Kind
                                                                                        .VIRTUAL,
                                                                                CD_String,
                                                                                "length",
                                                                                MethodTypeDesc.of(
                                                                                        CD_int)))
                                                                .areturn()))
                                .invoke("four"));
        var dynamic =
                DynamicConstantDesc.ofNamed(
                        ofConstantBootstrap(HOST, "constant", CD_Object, CD_long),
                        "value",
                        CD_Object,
                        5L);
        attempt(
                "dynamic constant resolves once",
                () -> run(69, CD_Object, c -> c.ldc(dynamic).pop().ldc(dynamic).areturn()));
        var site =
                DynamicCallSiteDesc.of(
                        ofCallsiteBootstrap(HOST, "site", CD_CallSite), MethodTypeDesc.of(CD_int));
        attempt(
                "each invokedynamic links alone",
                () ->
                        run(
                                69,
                                CD_int,
                                c ->
                                        c.invokedynamic(site)
                                                .bipush(10)
                                                .imul()
                                                .invokedynamic(site)
                                                .iadd()
                                                .ireturn()));
        attemptKind(
                "monitorexit unowned",
                () -> run(69, CD_int, c -> c.ldc("lock").monitorexit().iconst_0().ireturn()));
    }
}
