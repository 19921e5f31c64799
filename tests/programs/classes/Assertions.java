// options: -ea:a... -da:a.b... -ea:a.b.On -da:a.Off -ea:... -ea:java.util... -da:java.util.zip...
// The scopes of the assertion options, as the VM and as a class loader apply them.
import static support.Report.show;

import java.util.List;
import support.Generated;

public class Assertions {
    public static void main(String[] args) throws Exception {
        for (boolean inJava : new boolean[] {false, true}) {
            Generated g = new Generated("g", null);
            if (inJava) g.setClassAssertionStatus("unrelated", true);
            for (String name : List.of("Top", "a.A", "a.Off", "a.b.B", "a.b.On", "a.c.C", "ab.D")) {
                show(name, g.add(name, 0, b -> {}).initialize(name).desiredAssertionStatus());
            }
        }
        for (Class<?> type : List.of(List.class, java.util.zip.CRC32.class, String.class, int.class)) {
            show(type.getName(), type.desiredAssertionStatus());
        }
    }
}
