// How a NullPointerException describes a value in code that has no names for its variables.
// javac: -g:none
import module java.base;
import static java.lang.constant.ConstantDescs.*;
import static support.Report.*;

public class NullSources {
    static NullSources root = new NullSources();
    static int[] indexes = {0};
    NullSources self = this, none;
    NullSources[][][][][][] deep = new NullSources[1][1][1][1][1][1];
    NullSources[] row = new NullSources[400];
    long wide;

    static int zero() { return 0; }
    static NullSources same(Object a, StringBuilder b, String[][] c, Objects d, long e) { return root; }
    int parameter(long a, double b, String c) { return c.length(); }
    static int assigned(String a) { a = null; return a.length(); }
    static int assignedLater(String a) { int n = a.length(); a = ""; return n; }
    static int assignedFirstBranch(String a, int n) { if (n > 0) a = ""; else n++; return a.length(); }
    static int assignedSecondBranch(String a, int n) { if (n == 0) n++; else a = ""; return a.length(); }
    static int assignedIfAtAll(String a, int n) { if (n > 0) a = ""; return a.length(); }
    static int assignedInLoop(String a) { for (;;) { a.length(); a = null; } }
    static int assignedBeforeLoopEnds(String a) { do { zero(); a.length(); a = ""; } while (a.isEmpty()); return 0; }
    static int assignedBeforeHandler(String a) {
        a = null;
        try { throw new Error(); } catch (Error e) { return a.length(); }
    }
    static int incremented(String[] a, int i) { i++; return a[i].length(); }
    static int afterSwitch(String a, int n) {
        switch (n) { case 1, 2, 3 -> n++; default -> n--; }
        switch (n) { case -1, 1000: return a.length(); default: return 0; }
    }

    /** Runs `static void run(String)` with null. */
    static Object generated(int version, Consumer<CodeBuilder> body) throws Throwable {
        var maps = version < 50 ? ClassFile.StackMapsOption.DROP_STACK_MAPS : ClassFile.StackMapsOption.GENERATE_STACK_MAPS;
        byte[] bytes = ClassFile.of(maps).build(ClassDesc.of("Generated"), c -> c.withVersion(version, 0)
            .withMethodBody("run", MethodTypeDesc.of(CD_void, CD_String), ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC, body));
        Class<?> c = new ClassLoader() { Class<?> define() { return defineClass(null, bytes, 0, bytes.length); } }.define();
        try { return c.getMethod("run", String.class).invoke(null, (Object) null); } catch (InvocationTargetException e) { throw e.getCause(); }
    }

    static CodeBuilder use(CodeBuilder c) { return c.invokevirtual(CD_String, "notify", MTD_void); }

    public static void main(String[] args) {
        attempt("parameter", () -> root.parameter(1, 2, null));
        attempt("assigned", () -> assigned(""));
        attempt("assigned later", () -> assignedLater(null));
        attempt("assigned in the first branch", () -> assignedFirstBranch(null, 0));
        attempt("assigned in the second branch", () -> assignedSecondBranch(null, 0));
        attempt("assigned if at all", () -> assignedIfAtAll(null, 0));
        attempt("assigned in a loop", () -> assignedInLoop(""));
        attempt("assigned before the loop ends", () -> assignedBeforeLoopEnds(null));
        attempt("assigned before a handler", () -> assignedBeforeHandler(""));
        attempt("incremented", () -> incremented(new String[2], 0));
        attempt("after switches", () -> afterSwitch(null, 0));
        attempt("long chain", () -> root.self.self.self.self.self.self.none.wide);
        attempt("deep array", () -> root.deep[0][0][0][0][0][0].wide);
        attempt("constant indexes", () -> root.row[100] == null ? root.row[300].wide : 0);
        attempt("computed index", () -> root.row[zero() + 1].wide);
        attempt("call as index", () -> root.row[zero()].wide);
        attempt("element as index", () -> root.row[indexes[indexes[0]]].wide);
        attempt("field of a result", () -> same(null, null, null, null, 0).none.wide = 1);
        attempt("field of a new object", () -> new NullSources().none.wide++);
        attempt("cast", () -> ((String) (Object) root.none).length());
        attempt("constant", () -> ((int[]) null).clone());
        attempt("wide store", () -> ((double[]) null)[0] = 1);
        attempt("similar class name", () -> ((StringBuilder) null).append(new StringBuffer()));
        attempt("native method", () -> { System.arraycopy(null, 0, indexes, 0, 0); return 0; });
        attempt("hidden frame", () -> ((Function<String, Integer>) String::length).apply(null));
        attempt("swap", () -> generated(69, c -> use(c.aload(0).iconst_0().swap()).return_()));
        attempt("wide local", () -> generated(69, c -> use(c.aload(0).astore(300).aload(300)).return_()));
        attempt("monitorexit", () -> generated(69, c -> c.aload(0).monitorexit().return_()));
        attempt("dynamic constant", () -> generated(69, c -> use(c.ldc(NULL).checkcast(CD_String)).return_()));
        attempt("loop tested at its end", () -> generated(69, c -> {
            Label body = c.newLabel(), test = c.newLabel();
            use(c.goto_(test).labelBinding(body).aload(0)).labelBinding(test).aload(0).ifnull(body).return_();
        }));
        attempt("nested loops tested at their ends", () -> generated(69, c -> {
            Label outer = c.newLabel(), outerTest = c.newLabel(), inner = c.newLabel(), innerTest = c.newLabel();
            use(c.goto_(outerTest).labelBinding(outer).goto_(innerTest).labelBinding(inner).aload(0));
            c.labelBinding(innerTest).aload(0).ifnull(inner).labelBinding(outerTest).aload(0).ifnull(outer).return_();
        }));
        attempt("after a subroutine", () -> generated(49, c -> {
            Label subroutine = c.newLabel();
            use(c.with(DiscontinuedInstruction.JsrInstruction.of(subroutine)).aload(0)).return_();
            c.labelBinding(subroutine).astore(1).with(DiscontinuedInstruction.RetInstruction.of(1));
        }));
    }
}
