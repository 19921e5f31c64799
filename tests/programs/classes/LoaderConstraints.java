// Two loaders that share a signature must agree on its classes (JVMS 5.3.4).
import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;
import static support.Generated.*;

import module java.base;
import support.Generated;

public class LoaderConstraints {
    static final ClassDesc SHARED = type("p.Shared"), API = type("p.Api");
    static final MethodTypeDesc TAKES = MethodTypeDesc.of(CD_void, CD_int, SHARED.arrayType());

    static Generated withShared(String name, ClassLoader parent) {
        return new Generated(name, parent).add("p.Shared", ACC_PUBLIC, b -> {});
    }

    static Generated child() {
        Generated parent = withShared("parent", null);
        parent.add("p.Api", ACC_PUBLIC, "java.lang.Object", b -> b
            .withField("field", SHARED, ACC_PUBLIC | ACC_STATIC)
            .withMethodBody("call", TAKES, ACC_PUBLIC | ACC_STATIC, CodeBuilder::return_)
            .withMethodBody("virtual", TAKES, ACC_PUBLIC, CodeBuilder::return_));
        parent.add("p.Face", ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT,
            b -> b.withMethod("virtual", TAKES, ACC_PUBLIC | ACC_ABSTRACT, m -> {}));
        Consumer<ClassBuilder> overrides =
            b -> b.withMethodBody("virtual", TAKES, ACC_PUBLIC, CodeBuilder::return_);
        return withShared("child", parent)
            .add("Sub", ACC_PUBLIC, "p.Api", overrides)
            .add("Impl", ACC_PUBLIC, overrides.andThen(b -> b.withInterfaceSymbols(type("p.Face"))));
    }

    interface Use {
        Object of(Generated child) throws Throwable;
    }

    /** Tries the use after, between and before the two loads. */
    static void check(String label, Use use) {
        for (int position = 0; position < 3; position++) {
            Generated child = child();
            List<support.Report.Action> steps = new ArrayList<>(List.of(
                () -> Class.forName("p.Shared", false, child.getParent()),
                () -> child.initialize("p.Shared")));
            steps.add(position, () -> use.of(child));
            for (var step : steps) attempt(label + " " + position, step);
        }
    }

    public static void main(String[] args) {
        check("field", g -> g.run(c -> c.getstatic(API, "field", SHARED)));
        check("method", g -> g.run(c -> c.iconst_0().aconst_null().invokestatic(API, "call", TAKES)));
        check("override", g -> g.initialize("Sub"));
        check("implementation", g -> g.initialize("Impl"));
    }
}
