// options: -Xmx48m
import java.io.*;
import java.lang.ref.*;
import java.util.*;
import java.util.function.*;

/** Each loader's class holds 200 KB in a static, so the heap lasts only if classes are unloaded. */
public class LoaderChurn {
    public static class Plugin implements IntUnaryOperator {
        static final int[] TABLE = new int[50_000];
        static int calls;

        public int applyAsInt(int x) {
            return TABLE[x] += x + calls++;
        }
    }

    static class Once extends ClassLoader {
        IntUnaryOperator plugin(byte[] bytes) throws ReflectiveOperationException {
            return (IntUnaryOperator)
                    defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance();
        }
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes;
        try (InputStream in = LoaderChurn.class.getResourceAsStream("LoaderChurn$Plugin.class")) {
            bytes = in.readAllBytes();
        }
        List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
        List<IntUnaryOperator> kept = new ArrayList<>();
        long sum = 0;
        for (int i = 0; i < 2_000; i++) {
            Once loader = new Once();
            loaders.add(new WeakReference<>(loader));
            IntUnaryOperator plugin = loader.plugin(bytes);
            // One call site sees every class; a few get hot before they are dropped.
            for (int n = i % 100 == 1 ? 50_000 : 10; n > 0; n--) sum += plugin.applyAsInt(n - 1);
            if (i % 200 == 0) kept.add(plugin);
        }
        System.out.println("sum " + sum);
        System.gc();
        System.out.println(
                "most loaders collected "
                        + (loaders.stream().filter(r -> !r.refersTo(null)).count() < 40));
        for (int i = 0; i < kept.size(); i++) {
            IntUnaryOperator plugin = kept.get(i);
            if (plugin.getClass().getClassLoader() != loaders.get(i * 200).get())
                throw new AssertionError("loader lost");
        }
        System.out.println(
                "an instance keeps its statics "
                        + kept.stream().map(plugin -> plugin.applyAsInt(3)).toList());
    }
}
