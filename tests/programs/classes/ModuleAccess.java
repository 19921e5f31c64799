// Reading and exporting between the modules of a custom layer, as linkage sees them.
import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;
import static support.Generated.*;

import module java.base;
import support.Generated;

public class ModuleAccess {
    static final Generated g = new Generated("g", null);
    static int users;

    static ModuleLayer.Controller define(ModuleDescriptor... descriptors) {
        Map<String, ModuleReference> all = new HashMap<>();
        for (ModuleDescriptor descriptor : descriptors) {
            all.put(descriptor.name(), new ModuleReference(descriptor, null) {
                public ModuleReader open() { throw new UnsupportedOperationException(); }
            });
        }
        ModuleFinder finder = new ModuleFinder() {
            public Optional<ModuleReference> find(String name) { return Optional.ofNullable(all.get(name)); }
            public Set<ModuleReference> findAll() { return Set.copyOf(all.values()); }
        };
        ModuleLayer boot = ModuleLayer.boot();
        return ModuleLayer.defineModules(
            boot.configuration().resolve(finder, ModuleFinder.of(), all.keySet()), List.of(boot), name -> g);
    }

    static ModuleDescriptor.Builder module(String name, String... packages) {
        return ModuleDescriptor.newModule(name).packages(Set.of(packages));
    }

    static void use(String from, String target) {
        String name = from + ".User" + users++;
        g.add(target, ACC_PUBLIC, b -> {}).add(name, ACC_PUBLIC, b -> b.withMethodBody(
            "run", MTD_void, ACC_PUBLIC | ACC_STATIC, c -> c.ldc(type(target)).checkcast(CD_String).return_()));
        attempt(from + " uses " + target, () -> g.call(name));
    }

    public static void main(String[] args) {
        var controller = define(
            module("one", "a").exports("a").version("1.2").build(),
            module("two", "b", "inner").exports("b").build());
        Module one = controller.layer().findModule("one").get();
        Module two = controller.layer().findModule("two").get();
        use("a", "b.Open");
        controller.addReads(one, two);
        use("a", "b.Open");
        use("a", "inner.Closed");
        use("free", "inner.Closed");
        controller.addExports(two, "inner", one);
        use("a", "inner.Closed");
        use("b", "free.Loose");
        controller.addReads(two, g.getUnnamedModule());
        use("b", "free.Loose");
        attempt("version", () -> g.add("a.A", ACC_PUBLIC, "java.lang.Object", b -> {})
            .run(c -> c.new_(type("a.A")).dup().invokespecial(type("a.A"), INIT_NAME, MTD_void).checkcast(CD_String)));
        attempt("same name", () -> define(module("one", "other").build()));
        attempt("same package", () -> define(module("three", "inner").build()));
        attempt("unnamed package", () -> define(module("four", "free").build()));
        attempt("boot package", () -> Object.class.getPackage() + " "
            + Stream.of(Package.getPackages()).anyMatch(p -> p.getName().equals("java.util")));
    }
}
