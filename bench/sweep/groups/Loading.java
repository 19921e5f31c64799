// library: full
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;
import javax.tools.ToolProvider;

/** Classes that come and go, and javac over and over in one VM. */
public class Loading {
    public static final class Plugin implements IntSupplier {
        public int getAsInt() {
            var text = new StringBuilder();
            for (int i = 0; i < 5; i++) text.append(i);
            return text.length();
        }
    }

    static final class Isolated extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    interface Definer {
        Class<?> define(byte[] bytes) throws Exception;
    }

    public static void main(String[] args) throws Exception {
        Sweep.row("class in a new loader", 100, defining(bytes -> new Isolated().define(bytes)));
        Sweep.row("hidden class", 100,
                defining(bytes -> MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass()));
        Sweep.row("proxy class", 10, size -> () -> {
            long sum = 0;
            for (int i = 0; i < size; i++) {
                Object proxy = Proxy.newProxyInstance(
                        new Isolated(), new Class<?>[] {IntSupplier.class}, (_, _, _) -> 1);
                sum += ((IntSupplier) proxy).getAsInt();
            }
            return sum;
        });
        Sweep.row("missing class", 100, size -> () -> {
            long missing = 0;
            for (int i = 0; i < size; i++) {
                try {
                    Class.forName("no.such.Class" + i % 100);
                } catch (ClassNotFoundException expected) {
                    missing++;
                }
            }
            return missing;
        });
        Sweep.row("javac", 10, 30, Loading::compiling);
    }

    static Sweep.Setup defining(Definer definer) throws Exception {
        byte[] bytes;
        try (InputStream stream = Loading.class.getResourceAsStream("Loading$Plugin.class")) {
            bytes = stream.readAllBytes();
        }
        return size -> () -> {
            long sum = 0;
            for (int i = 0; i < size; i++) {
                sum += ((IntSupplier) definer.define(bytes).getConstructor().newInstance()).getAsInt();
            }
            return sum;
        };
    }

    static Sweep.Work compiling(int count) throws Exception {
        Path folder = Files.createDirectory(Path.of("javac" + count));
        List<String> arguments = new ArrayList<>(List.of("-proc:none", "-d", folder.toString()));
        for (int i = 0; i < count; i++) {
            arguments.add(Files.writeString(folder.resolve("Unit" + i + ".java"), """
                import java.util.*;
                import java.util.stream.*;

                class Unit%d {
                    record Sale(String region, int amount) {}

                    static Map<String, Integer> totals(List<Sale> sales) {
                        return sales.stream().filter(sale -> sale.amount() > 0).collect(
                                Collectors.groupingBy(Sale::region, Collectors.summingInt(Sale::amount)));
                    }

                    static String describe(Object value) {
                        return switch (value) {
                            case Sale(String region, int amount) -> region + ": " + amount;
                            case List<?> list when !list.isEmpty() -> Unit%d.describe(list.getFirst());
                            default -> String.valueOf(value);
                        };
                    }
                }
                """.formatted(i, i / 2)).toString());
        }
        return () -> {
            var messages = new ByteArrayOutputStream();
            String[] words = arguments.toArray(String[]::new);
            if (ToolProvider.getSystemJavaCompiler().run(null, messages, messages, words) != 0) {
                throw new IllegalStateException(messages.toString());
            }
            return Files.size(folder.resolve("Unit0.class"));
        };
    }
}
