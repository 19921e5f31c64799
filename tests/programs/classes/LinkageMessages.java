// The wording of the errors of loading, resolution, access checks and initialisation.
import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;
import static support.Generated.*;

import module java.base;
import support.Generated;

public class LinkageMessages {
    static final String OBJECT = "java.lang.Object";
    static final int INTERFACE = ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT;
    static final ClassDesc T = type("p.T"), I = type("p.I"), J = type("p.J");
    static final Consumer<ClassBuilder> EMPTY = b -> {};
    static final Generated g = new Generated("g", null);

    static CodeBuilder make(CodeBuilder c, String name) {
        return c.new_(type(name)).dup().invokespecial(type(name), INIT_NAME, MTD_void);
    }

    static void method(ClassBuilder b, String name, int flags) {
        if ((flags & ACC_ABSTRACT) != 0) b.withMethod(name, MTD_void, flags, m -> {});
        else b.withMethodBody(name, MTD_void, flags, CodeBuilder::return_);
    }

    static void load(String name, int flags, String parent, Consumer<ClassBuilder> shape) {
        attempt(name, () -> g.add(name, flags, parent, shape).initialize(name));
    }

    static void run(String label, Consumer<CodeBuilder> code) {
        attempt(label, () -> g.run(code));
    }

    /** Runs the code in a method of a new class. */
    static void runIn(String name, String parent, Consumer<CodeBuilder> code) {
        g.add(name, ACC_PUBLIC, parent, b -> b.withMethodBody(
            "go", MTD_void, ACC_PUBLIC, code.andThen(CodeBuilder::return_)));
        run(name, c -> make(c, name).invokevirtual(type(name), "go", MTD_void));
    }

    static void supertypes() {
        g.add("p.Hidden", 0, OBJECT, EMPTY).add("p.HiddenAbstract", ACC_ABSTRACT, OBJECT, EMPTY);
        g.add("p.HiddenFace", ACC_INTERFACE | ACC_ABSTRACT, EMPTY);
        g.add("p.Sealed", ACC_PUBLIC, OBJECT, b -> b.with(
            PermittedSubclassesAttribute.ofSymbols(type("p.Allowed"), type("q.Allowed"))));
        g.add("Second", ACC_PUBLIC, "First", EMPTY);
        load("First", ACC_PUBLIC, "Second", EMPTY);
        load("OfHidden", ACC_PUBLIC, "p.Hidden", EMPTY);
        load("OfHiddenAbstract", ACC_PUBLIC, "p.HiddenAbstract", EMPTY);
        load("OfHiddenFace", ACC_PUBLIC, OBJECT, b -> b.withInterfaceSymbols(type("p.HiddenFace")));
        load("OfInternal", ACC_PUBLIC, "sun.nio.cs.Surrogate", EMPTY);
        load("OfInternalFace", ACC_PUBLIC, OBJECT,
            b -> b.withInterfaceSymbols(type("sun.nio.ch.DirectBuffer")));
        load("OfFinal", ACC_PUBLIC, "java.lang.String", EMPTY);
        load("OfFace", ACC_PUBLIC, "p.I", EMPTY);
        load("OfAbsent", ACC_PUBLIC, "p.Absent", EMPTY);
        load("ClassAsFace", ACC_PUBLIC, OBJECT, b -> b.withInterfaceSymbols(T));
        load("OverridesFinal", ACC_PUBLIC, OBJECT, b -> method(b, "notify", ACC_PUBLIC));
        load("p.Allowed", 0, "p.Sealed", EMPTY);
        load("q.Allowed", 0, "p.Sealed", EMPTY);
        load("p.Unlisted", ACC_PUBLIC, "p.Sealed", EMPTY);
        load("OfSealedFace", ACC_PUBLIC, OBJECT, b -> b.withInterfaceSymbols(CD_ConstantDesc));
        attempt("twice", () -> g.define("p.T", g.bytes("p.T")));
        attempt("wrong name", () -> g.define("p.Other", g.bytes("p.T")));
        g.add("java.evil.A", ACC_PUBLIC, EMPTY);
        attempt("reserved", () -> g.define(null, g.bytes("java.evil.A")));
    }

    static void fields() {
        run("absent field", c -> c.getstatic(T, "absent", CD_String.arrayType(2)));
        run("private field", c -> c.getstatic(T, "secret", CD_int));
        run("protected field", c -> c.getstatic(T, "guarded", CD_int));
        run("not static", c -> c.getstatic(T, "each", CD_int));
        run("static", c -> make(c, "p.T").getfield(T, "FIXED", CD_int));
        run("final", c -> c.iconst_0().putstatic(T, "FIXED", CD_int));
        run("own final", c -> c.invokestatic(T, "reset", MTD_void));
        runIn("SeesProtected", "p.T", c -> c.getstatic(T, "guarded", CD_int));
    }

    static void methods() {
        run("absent method", c -> c.lconst_0().aconst_null().invokestatic(
            T, "absent", MethodTypeDesc.of(CD_int.arrayType(), CD_long, CD_List)));
        run("private method", c -> make(c, "p.T").invokevirtual(T, "secret", MTD_void));
        run("static as virtual", c -> make(c, "p.T").invokevirtual(T, "reset", MTD_void));
        run("virtual as static", c -> c.invokestatic(T, "open", MTD_void));
        run("class as interface", c -> make(c, "p.T").invokeinterface(T, "open", MTD_void));
        run("interface as class", c -> c.aconst_null().invokevirtual(I, "m", MTD_void));
        run("interface by Methodref", c -> c.invokestatic(I, "shared", MTD_void, false));
        run("class by InterfaceMethodref", c -> c.invokestatic(T, "reset", MTD_void, true));
        run("static by interface", c -> c.aconst_null().invokeinterface(I, "shared", MTD_void));
        g.add("NoConstructor", ACC_PUBLIC, EMPTY);
        run("inherited constructor", c -> make(c, "NoConstructor"));
        run("hidden class", c -> c.ldc(type("p.Hidden").arrayType()));
        run("internal class", c -> c.ldc(type("jdk.internal.misc.VM")));
        run("absent array", c -> c.ldc(type("p.Absent").arrayType()));
        run("cast", c -> make(c, "p.T").checkcast(CD_int.arrayType()));
        run("cast in one module", c -> make(c, "p.T").checkcast(I));
    }

    static void selection() {
        g.add("p.Abstract", ACC_PUBLIC | ACC_ABSTRACT, OBJECT,
            b -> method(b.withInterfaceSymbols(I), "m", ACC_PUBLIC | ACC_ABSTRACT));
        g.add("Lacking", ACC_PUBLIC, "p.Abstract", EMPTY);
        g.add("Both", ACC_PUBLIC, OBJECT, b -> b.withInterfaceSymbols(I, J));
        g.add("Narrow", ACC_PUBLIC, OBJECT, b -> method(b.withInterfaceSymbols(I), "m", 0));
        run("abstract", c -> make(c, "Lacking").invokevirtual(type("p.Abstract"), "m", MTD_void));
        run("reabstracted", c -> make(c, "Lacking").invokeinterface(I, "m", MTD_void));
        run("narrowed", c -> make(c, "Narrow").invokeinterface(I, "m", MTD_void));
        run("unrelated", c -> make(c, "p.T").invokeinterface(I, "m", MTD_void));
        runIn("Super", "p.Abstract",
            c -> c.aload(0).invokespecial(type("p.Abstract"), "m", MTD_void));
    }

    static void nests() {
        Consumer<ClassBuilder> spy = b -> b.withMethodBody("run", MTD_void, ACC_PUBLIC | ACC_STATIC,
            c -> c.getstatic(T, "secret", CD_int).return_());
        for (String[] pair : new String[][] {
                {"p.Member", "p.T"}, {"p.Claimant", "p.T"}, {"q.Far", "p.T"}, {"p.Orphan", "p.No"}}) {
            g.add(pair[0], ACC_PUBLIC, spy.andThen(b -> b.with(NestHostAttribute.of(type(pair[1])))));
            attempt(pair[0], () -> g.call(pair[0]));
        }
    }

    static void repeatedFailures() {
        g.add("Early", ACC_PUBLIC, b -> b.withMethodBody(
            "run", MTD_void, ACC_PUBLIC | ACC_STATIC, c -> c.ldc(type("Late")).return_()));
        attempt("before", () -> g.call("Early"));
        load("Late", ACC_PUBLIC, OBJECT, EMPTY);
        attempt("after", () -> g.call("Early"));
        load("Broken", ACC_PUBLIC, OBJECT, b -> b.withMethodBody(CLASS_INIT_NAME, MTD_void,
            ACC_STATIC, c -> c.iconst_1().iconst_0().idiv().return_()));
        attempt("again", () -> g.initialize("Broken"));
        load("OfBroken", ACC_PUBLIC, "Broken", EMPTY);
        attempt("child again", () -> g.initialize("OfBroken"));
    }

    public static void main(String[] args) throws Exception {
        g.add("p.T", ACC_PUBLIC, OBJECT, b -> {
            b.withField("secret", CD_int, ACC_PRIVATE | ACC_STATIC);
            b.withField("guarded", CD_int, ACC_PROTECTED | ACC_STATIC);
            b.withField("each", CD_int, ACC_PUBLIC);
            b.withField("FIXED", CD_int, ACC_PUBLIC | ACC_STATIC | ACC_FINAL);
            b.withMethodBody("reset", MTD_void, ACC_PUBLIC | ACC_STATIC,
                c -> c.iconst_0().putstatic(T, "FIXED", CD_int).return_());
            method(b, "secret", ACC_PRIVATE);
            method(b, "open", ACC_PUBLIC);
            b.with(NestMembersAttribute.ofSymbols(type("p.Member"), type("q.Far")));
        }).initialize("p.T");
        g.add("p.I", INTERFACE, b -> {
            method(b, "m", ACC_PUBLIC);
            method(b, "shared", ACC_PUBLIC | ACC_STATIC);
        });
        g.add("p.J", INTERFACE, b -> method(b, "m", ACC_PUBLIC));
        supertypes();
        fields();
        methods();
        selection();
        run("conflict", c -> make(c, "Both").invokevirtual(type("Both"), "m", MTD_void));
        run("conflict by interface", c -> make(c, "Both").invokeinterface(I, "m", MTD_void));
        nests();
        repeatedFailures();
        for (String name : List.of("[[Lp.T;", "[Lp.No;", "[V", "[", "[L[I;", "p/T", "int", "")) {
            attempt("by name " + name, () -> g.initialize(name));
            attempt("by name, boot " + name, () -> Class.forName(name, false, null));
        }
        attempt("255 dimensions", () -> g.initialize("[".repeat(255) + "I").getName().length());
        attempt("256 dimensions", () -> g.initialize("[".repeat(256) + "I"));
    }
}
