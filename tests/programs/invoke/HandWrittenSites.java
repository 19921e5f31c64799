import static java.lang.constant.ConstantDescs.*;
import static support.Report.*;

import java.lang.classfile.*;
import java.lang.constant.*;
import java.lang.constant.DirectMethodHandleDesc.Kind;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.List;
import java.util.function.*;

/** Call sites and dynamic constants that javac never writes, the erroneous ones above all. */
public class HandWrittenSites {
    static final ClassDesc SELF = ClassDesc.of("HandWrittenSites");
    static final DirectMethodHandleDesc LAMBDA = ofCallsiteBootstrap(ClassDesc.of("java.lang.invoke.LambdaMetafactory"),
        "metafactory", CD_CallSite, CD_MethodType, CD_MethodHandle, CD_MethodType);
    static final DirectMethodHandleDesc CONCAT = ofCallsiteBootstrap(ClassDesc.of("java.lang.invoke.StringConcatFactory"),
        "makeConcatWithConstants", CD_CallSite, CD_String, CD_Object.arrayType());
    static final DirectMethodHandleDesc SWITCH = ofCallsiteBootstrap(ClassDesc.of("java.lang.runtime.SwitchBootstraps"),
        "typeSwitch", CD_CallSite, CD_Object.arrayType());
    static final String FUNCTION = "Ljava/util/function/Function;", OBJECT = "Ljava/lang/Object;", STRING = "Ljava/lang/String;";
    static int classes;

    static MethodTypeDesc type(String descriptor) { return MethodTypeDesc.ofDescriptor(descriptor); }

    static Object constant(MethodHandles.Lookup lookup, String name, Class<?> type, Object... arguments) {
        show("computing", name, List.of(arguments));
        return switch (name) {
            case "nothing" -> null;
            case "failing" -> throw new IllegalStateException("refused");
            case "fatal" -> throw new AssertionError("not remembered");
            default -> arguments[0];
        };
    }

    static CallSite site(MethodHandles.Lookup lookup, String name, MethodType type, Object... arguments) {
        return new ConstantCallSite(MethodHandles.constant(Object.class, constant(lookup, name, null, arguments)));
    }

    /** Runs the code twice, since a failure to link must be repeated. */
    @SuppressWarnings("unchecked")
    static void run(String label, Consumer<CodeBuilder> body) throws Exception {
        byte[] bytes = ClassFile.of().build(ClassDesc.of("Site" + classes++), builder -> builder.withMethodBody(
            "run", type("()" + OBJECT), ClassFile.ACC_STATIC, body.andThen(CodeBuilder::areturn)));
        Method method = MethodHandles.lookup().defineClass(bytes).getDeclaredMethod("run");
        for (int i = 0; i < 2; i++) {
            try {
                Object result = method.invoke(null);
                attempt(label, () -> result instanceof Function function ? function.apply("-12") : result);
            } catch (InvocationTargetException e) {
                Throwable error = e.getCause();
                show(label, error.getClass(), i == 0 && error.getCause() != null ? error.getCause().getClass() : "");
            }
        }
    }

    static void call(String label, DirectMethodHandleDesc bootstrap, String name, String descriptor,
            List<ConstantDesc> operands, ConstantDesc... arguments) throws Exception {
        run(label, code -> {
            operands.forEach(code::loadConstant);
            code.invokedynamic(DynamicCallSiteDesc.of(bootstrap, name, type(descriptor), arguments));
            if (descriptor.endsWith("I")) code.invokestatic(CD_Integer, "valueOf", type("(I)Ljava/lang/Integer;"));
        });
    }

    static void lambda(String label, String factory, Kind kind, ClassDesc owner, String name, String descriptor, String dynamic) throws Exception {
        call(label, LAMBDA, "apply", factory, factory.startsWith("()") ? List.of() : List.of("captured"), type("(" + OBJECT + ")" + OBJECT),
            MethodHandleDesc.of(kind, owner, name, descriptor), type(dynamic));
    }

    static void lambdas() throws Exception {
        String plain = "()" + FUNCTION, parse = "(" + STRING + ")I", text = "(" + STRING + ")" + OBJECT;
        lambda("valid", plain, Kind.STATIC, CD_Integer, "parseInt", parse, text);
        lambda("primitive result", plain, Kind.STATIC, CD_Integer, "parseInt", parse, parse);
        lambda("wrong argument", plain, Kind.STATIC, CD_Integer, "parseInt", parse, "(" + OBJECT + ")" + OBJECT);
        lambda("wrong result", plain, Kind.STATIC, CD_Integer, "parseInt", parse, "(" + STRING + ")" + STRING);
        lambda("wrong arity", "(" + STRING + ")" + FUNCTION, Kind.STATIC, CD_Integer, "parseInt", parse, text);
        lambda("wrong receiver", "(" + OBJECT + ")" + FUNCTION, Kind.VIRTUAL, CD_String, "indexOf", parse, text);
        lambda("no interface", "()" + OBJECT, Kind.STATIC, CD_Integer, "parseInt", parse, text);
        lambda("missing interface", "()LMissing;", Kind.STATIC, CD_Integer, "parseInt", parse, text);
        lambda("missing method", plain, Kind.STATIC, CD_Integer, "absent", parse, text);
        lambda("not static", plain, Kind.STATIC, CD_String, "indexOf", parse, text);
        lambda("inaccessible", plain, Kind.VIRTUAL, CD_String, "coder", "()B", text);
        lambda("field", plain, Kind.STATIC_GETTER, CD_Integer, "MAX_VALUE", "I", text);
    }

    static void concatenations() throws Exception {
        String pair = "(" + STRING + "I)" + STRING;
        call("constants", CONCAT, "any", pair, List.of("a", 1), "\1\2\1\2", "\1", 2.5);
        call("nothing", CONCAT, "any", "()" + STRING, List.of(), "");
        call("as object", CONCAT, "any", "(J)" + OBJECT, List.of(1L), "<\1>");
        call("array", CONCAT, "any", "([I)" + STRING, List.of(NULL), "<\1>");
        call("too few", CONCAT, "any", pair, List.of("a", 1), "\1");
        call("too many", CONCAT, "any", pair, List.of("a", 1), "\1\1\1");
        call("unused constant", CONCAT, "any", pair, List.of("a", 1), "\1\1", "extra");
        call("no recipe", CONCAT, "any", pair, List.of("a", 1));
    }

    static void switches() throws Exception {
        for (int restart = -1; restart < 5; restart++)
            for (ConstantDesc selector : List.of(NULL, "text"))
                call("restart", SWITCH, "any", "(" + OBJECT + "I)I", List.of(selector, restart), CD_String, 1, "text");
        call("no labels", SWITCH, "any", "(" + OBJECT + "I)I", List.of("text", 0));
        call("bad label", SWITCH, "any", "(" + OBJECT + "I)I", List.of("text", 0), 1L);
    }

    static void constants() throws Exception {
        DirectMethodHandleDesc bootstrap = ofConstantBootstrap(SELF, "constant", CD_Object, CD_Object.arrayType());
        DirectMethodHandleDesc siteBootstrap = ofCallsiteBootstrap(SELF, "site", CD_CallSite, CD_Object.arrayType());
        ConstantDesc wide = DynamicConstantDesc.ofNamed(bootstrap, "wide", CD_long, 1L << 40);
        run("primitive", code -> code.loadConstant(wide).invokestatic(CD_Long, "valueOf", type("(J)Ljava/lang/Long;")));
        for (String name : List.of("nothing", "failing", "fatal", "first")) {
            ConstantDesc[] arguments = {wide, 1, 2f, 3d, "s", CD_String, type("(I)V")};
            run(name, code -> code.loadConstant(DynamicConstantDesc.ofNamed(bootstrap, name, CD_Object, arguments)));
            call(name, siteBootstrap, name, "()" + OBJECT, List.of(), 1);
        }
        run("wrong type", code -> code.loadConstant(DynamicConstantDesc.ofNamed(bootstrap, "first", CD_String, 1)));
        run("inaccessible type", code -> code.loadConstant(type("(Ljava/lang/AbstractStringBuilder;)V")));
        run("missing field", code -> code.loadConstant(MethodHandleDesc.ofField(Kind.GETTER, CD_String, "absent", CD_int)));
        run("private field", code -> code.loadConstant(MethodHandleDesc.ofField(Kind.GETTER, CD_String, "hash", CD_int)));
        run("invoker", code -> code.loadConstant(MethodHandleDesc.of(Kind.VIRTUAL, CD_MethodHandle, "invokeExact", "(I)V")));
    }

    /** Swaps the bootstrap argument of a constant for the constant itself. */
    static void circularConstant() throws Exception {
        DirectMethodHandleDesc bootstrap = ofConstantBootstrap(SELF, "constant", CD_Object, CD_Object.arrayType());
        int[] index = new int[1];
        byte[] bytes = ClassFile.of().build(ClassDesc.of("Circular"), builder -> builder.withMethodBody(
            "run", type("()" + OBJECT), ClassFile.ACC_STATIC, code -> {
                var entry = code.constantPool().constantDynamicEntry(DynamicConstantDesc.ofNamed(bootstrap, "first", CD_Object, 1));
                index[0] = entry.index();
                code.ldc(entry).areturn();
            }));
        bytes[bytes.length - 1] = (byte) index[0];
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodHandle run = lookup.findStatic(lookup.defineClass(bytes), "run", MethodType.methodType(Object.class));
        attemptKind("circular", () -> run.invoke());
    }

    public static void main(String[] args) throws Exception {
        lambdas();
        concatenations();
        switches();
        constants();
        circularConstant();
    }
}
