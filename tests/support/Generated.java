package support;

import static java.lang.classfile.ClassFile.ACC_PUBLIC;
import static java.lang.classfile.ClassFile.ACC_STATIC;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.reflect.InvocationTargetException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** A class loader of classes that a test generates. It prefers its own to its parent's. */
public class Generated extends ClassLoader {
    private final Map<String, byte[]> files = new ConcurrentHashMap<>();
    private int runs;

    public Generated(String name, ClassLoader parent) {
        super(name, parent);
    }

    public static ClassDesc type(String name) {
        return ClassDesc.of(name);
    }

    /** Adds a class file that holds only what {@code shape} gives it. */
    public Generated add(String name, int flags, Consumer<ClassBuilder> shape) {
        files.put(name, ClassFile.of().build(type(name), b -> shape.accept(b.withFlags(flags))));
        return this;
    }

    /** Adds a class that also has a superclass and a public constructor. */
    public Generated add(String name, int flags, String parent, Consumer<ClassBuilder> shape) {
        return add(name, flags, b -> shape.accept(b.withSuperclass(type(parent)).withMethodBody(
            INIT_NAME, MTD_void, ACC_PUBLIC,
            c -> c.aload(0).invokespecial(type(parent), INIT_NAME, MTD_void).return_())));
    }

    public byte[] bytes(String name) {
        return files.get(name);
    }

    public Class<?> define(String name, byte[] bytes) {
        return defineClass(name, bytes, 0, bytes.length);
    }

    public Class<?> initialize(String name) throws ClassNotFoundException {
        return Class.forName(name, true, this);
    }

    /** Calls the static method {@code run} of a class. */
    public Object call(String name) throws Throwable {
        try {
            return initialize(name).getMethod("run").invoke(null);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    /** Runs code in a new class of the unnamed package. */
    public Object run(Consumer<CodeBuilder> code) throws Throwable {
        String name = "Run" + ++runs;
        add(name, ACC_PUBLIC, b -> b.withMethodBody(
            "run", MTD_void, ACC_PUBLIC | ACC_STATIC, code.andThen(CodeBuilder::return_)));
        call(name);
        return "ran";
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean link)
            throws ClassNotFoundException {
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) return loaded;
        return files.containsKey(name) ? define(name, files.get(name)) : super.loadClass(name, link);
    }

    /** Prints the result, or the exception and its causes without their identity hashes. */
    public static void attempt(String label, Report.Action action) {
        try {
            Report.show(label, action.run());
        } catch (Throwable thrown) {
            for (Throwable e = thrown; e != null; e = e.getCause()) {
                Report.show(label, e.toString().replaceAll("(@|0x)[0-9a-fx]+", "$1"));
            }
        }
    }
}
