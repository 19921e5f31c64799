// javac: --add-exports java.base/jdk.internal.access=ALL-UNNAMED --add-exports java.base/jdk.internal.reflect=ALL-UNNAMED
// options: --add-exports java.base/jdk.internal.access=ALL-UNNAMED --add-exports java.base/jdk.internal.reflect=ALL-UNNAMED
import static support.Report.*;

import java.util.List;
import jdk.internal.access.SharedSecrets;
import jdk.internal.reflect.ConstantPool;

/** Each accessor of ConstantPool on each constant of a class, and on indexes out of range. */
public class ConstantPools {
    static class Sample {
        int whole = 100_000;
        float ratio = .5f;
        long wide = 1L << 40;
        double precise = .25;
        String text = "text";
        List<String> list = List.of(text);
    }

    static void read(ConstantPool pool, int index) {
        attempt("tag", () -> pool.getTagAt(index));
        attempt("int", () -> pool.getIntAt(index));
        attempt("long", () -> pool.getLongAt(index));
        attempt("float", () -> pool.getFloatAt(index));
        attempt("double", () -> pool.getDoubleAt(index));
        attempt("text", () -> pool.getUTF8At(index));
        attempt("string", () -> pool.getStringAt(index));
        attempt("class", () -> pool.getClassAt(index) + " " + pool.getClassAtIfLoaded(index));
        attempt("field", () -> pool.getFieldAt(index) + " " + pool.getFieldAtIfLoaded(index));
        attempt("method", () -> pool.getMethodAt(index) + " " + pool.getMethodAtIfLoaded(index));
        attempt("member", () -> List.of(pool.getMemberRefInfoAt(index)) + " " + pool.getClassRefIndexAt(index)
            + " " + List.of(pool.getNameAndTypeRefInfoAt(pool.getNameAndTypeRefIndexAt(index))));
    }

    public static void main(String[] args) {
        ConstantPool pool = SharedSecrets.getJavaLangAccess().getConstantPool(new Sample().getClass());
        for (int index = -1; index <= pool.getSize(); index++) read(pool, index);
    }
}
