// What keeps a class or an interned string alive, and that nothing else does.
import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;
import static support.Generated.type;
import static support.Report.show;

import module java.base;
import java.lang.management.ManagementFactory;
import support.Generated;

public class Unloading {
    static final List<Object> kept = new ArrayList<>();

    static Generated task(int value) {
        return new Generated("g", null).add("Task", ACC_PUBLIC, "java.lang.Object", b -> b
            .withInterfaceSymbols(type("java.util.function.IntSupplier"), type("java.lang.Runnable"))
            .withMethodBody("getAsInt", MethodTypeDesc.of(CD_int), ACC_PUBLIC,
                c -> c.loadConstant(value).ireturn())
            .withMethodBody("run", MTD_void, ACC_PUBLIC, c -> c.aconst_null().athrow()));
    }

    static Object instance(Class<?> type) throws Exception {
        return type.getConstructor().newInstance();
    }

    static Class<?> hidden(int value) throws Exception {
        return MethodHandles.lookup().defineHiddenClass(task(value).bytes("Task"), true).lookupClass();
    }

    /** On a thread of its own, so that no stale reference stays on this one's stack. */
    static <T> T apart(Callable<T> work) throws Exception {
        FutureTask<T> task = new FutureTask<>(work);
        Thread thread = new Thread(task);
        thread.start();
        thread.join();
        return task.get();
    }

    static boolean dies(Reference<?> reference) {
        for (int i = 0; i < 3 && !reference.refersTo(null); i++) System.gc();
        return reference.refersTo(null);
    }

    interface Keeper {
        Object from(Class<?> type) throws Exception;
    }

    static void check(String label, Keeper keeper) throws Exception {
        Reference<?> loader = apart(() -> {
            Generated g = task(0);
            kept.add(keeper.from(g.initialize("Task")));
            return new WeakReference<>(g);
        });
        boolean diesEarly = dies(loader);
        kept.clear();
        show(label, diesEarly, dies(loader));
    }

    static Throwable thrownBy(Class<?> type) throws Exception {
        try {
            ((Runnable) instance(type)).run();
            return null;
        } catch (NullPointerException e) {
            return e;
        }
    }

    static Object initiator(Class<?> type) throws Exception {
        ClassLoader[] definer = {type.getClassLoader()};
        ClassLoader loader = new ClassLoader(null) {
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                return definer[0].loadClass(name);
            }
        };
        Class.forName("Task", false, loader);
        definer[0] = null;
        return loader;
    }

    /** New classes take the addresses of dead ones, while one call site sees them all. */
    static long churn() throws Exception {
        long sum = 0;
        for (int i = 0; i < 200; i++) {
            Class<?> type = i % 2 == 0 ? hidden(i) : task(i).initialize("Task");
            IntSupplier supplier = (IntSupplier) instance(type);
            for (int j = 0; j < 100; j++) sum += supplier.getAsInt();
            if (i % 20 == 0) System.gc();
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        check("nothing", type -> null);
        check("instance", Unloading::instance);
        check("array", type -> Array.newInstance(type, 0, 0));
        check("throwable", Unloading::thrownBy);
        check("stack trace", type -> thrownBy(type).getStackTrace());
        check("initiating loader", Unloading::initiator);
        show("hidden class", dies(apart(() -> new WeakReference<>(hidden(0)))));
        show("interned", dies(apart(() -> new WeakReference<>(("a" + args.length).intern()))));
        show("churn", churn());
        show("counted", ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount() > 100);
        String[] strings = new String[20_000];
        for (int i = 0; i < strings.length * 5; i++) strings[i / 5] = ("s\u0100" + i).intern();
        System.gc();
        show("still interned", Arrays.stream(strings).allMatch(s -> new String(s).intern() == s));
    }
}
