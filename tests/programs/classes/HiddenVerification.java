// To the verifier, a hidden class is not the class that its own name stands for in descriptors.
import module java.base;
import static java.lang.constant.ConstantDescs.*;
import static support.Report.*;

public class HiddenVerification {
    static final ClassDesc SELF = ClassDesc.of("HiddenVerification");

    static Object define(int version, ClassDesc result) throws Throwable {
        byte[] bytes = ClassFile.of().build(SELF, c -> c.withVersion(version, 0)
            .withMethodBody("self", MethodTypeDesc.of(result), 0, code -> code.aload(0).areturn()));
        return MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass().isHidden();
    }

    public static void main(String[] args) {
        for (int version : new int[] {49, 69}) {
            attemptKind(version + " as Object", () -> define(version, CD_Object));
            attemptKind(version + " as its namesake", () -> define(version, SELF));
        }
    }
}
