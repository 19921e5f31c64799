// Methods that break the rules of structured locking, and odd ones that keep them.
import static java.lang.constant.ConstantDescs.*;
import static support.Report.*;

import module java.base;

public class UnpairedLocks {
    static final Object A = new Object(), B = new Object();
    static final int PLAIN = ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC;
    static final int LOCKED = PLAIN | ClassFile.ACC_SYNCHRONIZED;
    static final ClassDesc SELF = ClassDesc.of("Generated");

    public static void main(String[] args) throws Exception {
        check("kept", PLAIN, c -> c.aload(0).monitorenter().return_());
        check("kept twice", PLAIN, c -> c.aload(0).monitorenter().aload(0).monitorenter().aload(0).monitorexit().return_());
        check("kept by a throw", PLAIN, c -> c.aload(0).monitorenter().aconst_null().athrow());
        check("only exited", PLAIN, c -> c.aload(0).monitorexit().return_());
        check("another exited", PLAIN, c -> c.aload(0).monitorenter().aload(1).monitorexit().return_());
        check("overwritten", PLAIN, c -> c.aload(0).monitorenter().aload(1).astore(0).aload(0).monitorexit().return_());
        check("null", PLAIN, c -> c.aconst_null().monitorenter().return_());
        check("crossed", PLAIN, c -> c.aload(0).monitorenter().aload(1).monitorenter()
                .aload(0).monitorexit().aload(1).monitorexit().return_());
        check("paired", PLAIN, c -> c.aload(0).dup().astore(2).monitorenter().aload(2).monitorexit().return_());
        check("own lock kept", LOCKED, c -> c.aload(0).monitorenter().return_());
        check("own lock exited", LOCKED, c -> c.ldc(SELF).monitorexit().return_());
        check("own lock taken again", LOCKED, c -> c.ldc(SELF).monitorexit().ldc(SELF).monitorenter().return_());
        check("own lock and a throw", LOCKED, c -> c.ldc(SELF).monitorenter().ldc(SELF).monitorexit().aconst_null().athrow());
        check("in loops", PLAIN, c -> {
            repeat(c, body -> body.aload(0).monitorenter());
            c.invokestatic(ClassDesc.of("java.lang.System"), "gc", MTD_void);
            repeat(c, body -> body.aload(0).monitorexit());
            c.return_();
        });
        check("mended by a handler", PLAIN, c -> {
            Label start = c.aload(0).monitorenter().newBoundLabel(), handler = c.return_().newBoundLabel();
            c.pop().aload(0).monitorexit().return_().exceptionCatchAll(start, handler, handler);
        });
    }

    static void repeat(CodeBuilder code, Consumer<CodeBuilder> body) {
        Label top = code.sipush(3000).istore(2).newBoundLabel();
        body.accept(code);
        code.iinc(2, -1).iload(2).ifgt(top);
    }

    /** The second call has a caller that holds both monitors. */
    static void check(String name, int flags, Consumer<CodeBuilder> body) throws Exception {
        MethodTypeDesc type = MethodTypeDesc.of(CD_void, CD_Object, CD_Object);
        byte[] bytes = ClassFile.of().build(SELF, c -> c.withMethodBody("run", type, flags, body));
        Class<?> cls = new ClassLoader() {
            Class<?> define() { return defineClass(null, bytes, 0, bytes.length); }
        }.define();
        call(name, cls);
        synchronized (A) {
            synchronized (B) {
                call(name, cls);
            }
        }
    }

    static void call(String name, Class<?> cls) throws Exception {
        String outcome = "returned";
        try {
            cls.getMethod("run", Object.class, Object.class).invoke(null, A, B);
        } catch (InvocationTargetException thrown) {
            outcome = thrown.getCause().getClass().getName();
        }
        show(name, outcome, Thread.holdsLock(A), Thread.holdsLock(B), Thread.holdsLock(cls));
    }
}
