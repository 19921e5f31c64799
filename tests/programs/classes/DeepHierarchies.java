// Hierarchies far deeper than the stack, or with very many paths, neither crash nor hang the VM.
import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;
import static support.Generated.type;
import static support.Report.*;

import module java.base;
import support.Generated;

public class DeepHierarchies {
    static final int INTERFACE = ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT;

    static Generated chain(int depth) {
        Generated g = new Generated("g", null).add("C0", ACC_PUBLIC, "java.lang.Object", b -> {});
        for (int i = 1; i <= depth; i++) g.add("C" + i, ACC_PUBLIC, "C" + (i - 1), b -> {});
        return g;
    }

    /** Each pair of interfaces extends both of the pair before. */
    static Object diamonds(int depth) throws Throwable {
        Generated g = new Generated("g", null).add("B0", INTERFACE, b -> {}).add("A0", INTERFACE, b -> b
            .withField("root", CD_int, ACC_PUBLIC | ACC_STATIC | ACC_FINAL)
            .withMethodBody("m", MTD_void, ACC_PUBLIC, CodeBuilder::return_));
        for (int i = 1; i <= depth; i++) {
            List<ClassDesc> parents = List.of(type("A" + (i - 1)), type("B" + (i - 1)));
            g.add("A" + i, INTERFACE, b -> b.withInterfaceSymbols(parents));
            g.add("B" + i, INTERFACE, b -> b.withInterfaceSymbols(parents));
        }
        ClassDesc leaf = type("Leaf");
        g.add("Leaf", ACC_PUBLIC, "java.lang.Object", b -> b.withInterfaceSymbols(type("A" + depth)));
        return g.run(c -> c.getstatic(leaf, "root", CD_int).new_(leaf).dup()
            .invokespecial(leaf, INIT_NAME, MTD_void).invokevirtual(leaf, "m", MTD_void));
    }

    public static void main(String[] args) throws Exception {
        Thread small = new Thread(null, () -> attemptKind("all at once", () -> chain(5000).initialize("C5000")),
            "small", 512 * 1024);
        small.start();
        small.join();
        Generated g = chain(500);
        for (int i = 0; i <= 500; i++) g.initialize("C" + i);
        Object leaf = g.initialize("C500").getConstructor().newInstance();
        show("one by one", g.initialize("C250").isInstance(leaf),
            g.initialize("C250").arrayType().isInstance(Array.newInstance(leaf.getClass(), 0)));
        attempt("diamonds", () -> diamonds(16));
    }
}
