import static support.Report.*;

import java.io.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;

/** Lambdas and method references of every kind: what they compute, and how their classes look. */
public class LambdaShapes extends ArrayList<String> {
    interface Marker {}

    interface General<T> { Object apply(T value); }

    interface Specific { String apply(String value); }

    interface Bridged extends General<String>, Specific {}

    interface WithPrivate {
        private String secret() { return "secret"; }
        default Supplier<String> reveal() { return this::secret; }
        static int twice(int value) { return 2 * value; }
    }

    static long asLong(long value) { return value; }
    static float asFloat(float value) { return value; }
    static double asDouble(double value) { return value; }
    static Object asObject(Object value) { return value; }
    @SuppressWarnings("unchecked") static <T> T pretend(Object value) { return (T) value; }
    private String own(String suffix) { return size() + suffix; }

    static void describe(String label, Object lambda) {
        Class<?> type = lambda.getClass();
        List<String> members = new ArrayList<>();
        for (Member[] group : new Member[][] {type.getDeclaredFields(), type.getDeclaredMethods(), type.getDeclaredConstructors()})
            for (Member member : group) members.add(member.toString().replace(type.getName(), "L") + member.getModifiers());
        Collections.sort(members);
        show(label, type.getName().replaceAll("0x\\p{XDigit}{16}$", ""), type.isHidden(), type.getModifiers(), type.getNestHost(),
            type.getProtectionDomain() == LambdaShapes.class.getProtectionDomain(), List.of(type.getInterfaces()), members);
    }

    @SuppressWarnings("unchecked")
    static <T> T copied(T value) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(value);
        return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    static void conversions() {
        show("widen", ((IntToLongFunction) LambdaShapes::asLong).applyAsLong(-1),
            ((LongToDoubleFunction) LambdaShapes::asFloat).applyAsDouble(16777217),
            ((IntToDoubleFunction) LambdaShapes::asDouble).applyAsDouble(3));
        show("unbox", ((Function<Character, Double>) LambdaShapes::asDouble).apply('a'),
            ((Function<Byte, Object>) LambdaShapes::asLong).apply((byte) -1),
            ((Predicate<Boolean>) Boolean::booleanValue).test(true));
        show("box", ((DoubleFunction<Object>) LambdaShapes::asObject).apply(.5));
        ((LongConsumer) LambdaShapes::asDouble).accept(1);
        ToIntFunction<Object> number = LambdaShapes::<Integer>pretend;
        Predicate<Object> truth = LambdaShapes::<Boolean>pretend;
        for (Object value : new Object[] {1, 2.5, true, null}) {
            attempt("as int", () -> number.applyAsInt(value));
            attempt("as boolean", () -> truth.test(value));
        }
        Function<Object, Object> polluted = pretend((Function<String, Integer>) String::length);
        attempt("polluted", () -> polluted.apply(1));
        attempt("no receiver", () -> polluted.apply(null));
    }

    void kinds() {
        show("private", ((UnaryOperator<String>) this::own).apply("!"), new WithPrivate() {}.reveal().get());
        show("interface", ((IntUnaryOperator) WithPrivate::twice).applyAsInt(4),
            ((ToIntFunction<List<?>>) List::size).applyAsInt(this), ((Function<List<?>, String>) List::toString).apply(this));
        show("constructor", ((Function<String, StringBuilder>) StringBuilder::new).apply("made"),
            ((IntFunction<int[]>) int[]::new).apply(2).length);
        ((BiConsumer<Integer, Integer>) this::removeRange).accept(0, 0);
        show("super", ((Supplier<String>) super::toString).get());
    }

    static Runnable stateless() { return () -> {}; }

    public static void main(String[] args) throws Exception {
        conversions();
        new LambdaShapes().kinds();
        long wide = args.length + 1;
        byte small = (byte) wide;
        double real = wide / 2.0;
        Supplier<String> capturing = () -> wide + " " + small + " " + args.length + " " + real;
        Supplier<String> serializable = (Supplier<String> & Serializable & Marker) () -> wide + " " + args.length;
        Bridged bridged = value -> value + "?";
        describe("stateless", stateless());
        describe("capturing", capturing);
        describe("serializable", serializable);
        describe("bridged", bridged);
        show("results", capturing.get(), ((General<String>) bridged).apply("a"), stateless() == stateless());
        show("copies", copied(serializable).get(), copied(Comparator.comparing((Function<String, Integer> & Serializable) String::length)).compare("a", "bb"),
            copied((Supplier<Object> & Serializable) ArrayList::new).get());
        attemptKind("not serializable", () -> copied(capturing));
        Supplier<Throwable> thrower = Throwable::new;
        show("frames", List.of(thrower.get().getStackTrace()));
    }
}
