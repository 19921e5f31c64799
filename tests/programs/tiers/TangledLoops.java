// Loops with several entries, which no Java compiler writes.
import static java.lang.constant.ConstantDescs.*;
import static support.Report.*;

import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.util.function.IntBinaryOperator;

public class TangledLoops {
    static final int N = Integer.getInteger("iterations", 30_000);

    // Three blocks that jump to each other by the bits of a hash, until local 2 runs out.
    static void tangle(CodeBuilder code) {
        Label[] blocks = {code.newLabel(), code.newLabel(), code.newLabel()};
        Label done = code.newLabel();
        code.iload(1).loadConstant(1).iand().ifne(blocks[1]);
        code.iload(1).loadConstant(2).iand().ifne(blocks[2]);
        for (int i = 0; i < blocks.length; i++) {
            code.labelBinding(blocks[i]);
            code.iload(1).loadConstant(31 + 2 * i).imul().iload(2).iadd().istore(1);
            code.iinc(2, -1).iload(2).iflt(done);
            code.iload(1).loadConstant(64).iand().ifeq(blocks[(i + 2) % 3]);
            code.goto_(blocks[(i + 1) % 3]);
        }
        code.labelBinding(done).iload(1).ireturn();
    }

    public static void main(String[] args) throws Exception {
        MethodTypeDesc type = MethodTypeDesc.of(CD_int, CD_int, CD_int);
        byte[] bytes = ClassFile.of().build(ClassDesc.of("Tangle"), cls -> cls
                .withInterfaceSymbols(ClassDesc.of(IntBinaryOperator.class.getName()))
                .withMethodBody(INIT_NAME, MTD_void, ClassFile.ACC_PUBLIC, code ->
                        code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void).return_())
                .withMethodBody("applyAsInt", type, ClassFile.ACC_PUBLIC, TangledLoops::tangle));
        var tangle = (IntBinaryOperator)
                MethodHandles.lookup().defineClass(bytes).getConstructor().newInstance();
        show("one long run", tangle.applyAsInt(5, 10 * N));
        long sum = 0;
        for (int i = 0; i < N; i++) sum = sum * 31 + tangle.applyAsInt(i, i % 9);
        show("many short ones", sum);
    }
}
