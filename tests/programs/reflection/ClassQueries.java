// javac: -parameters
import static support.Report.*;

import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;

/** What Class and the reflected members tell of every kind of class. */
public class ClassQueries {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Note {
        int number() default 7;
        long wide() default 1L << 40;
        float ratio() default .5f;
        double precise() default .25;
        String[] texts() default {"a", "\u20ac"};
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE_USE)
    @interface Used {}

    sealed interface Shape permits Point, Colour {}

    @Note(number = 1)
    record Point<T>(@Note int x, @Used List<T> rest) implements @Used Shape {}

    enum Colour implements Shape { RED, GREEN { } }

    protected abstract class Inner<E extends Exception> extends ArrayList<@Used String> {
        @Note transient volatile @Used E field;
        public static final int CONSTANT = 1;

        private Inner(@Note final int first, String... rest) throws E {}

        public abstract <R> @Used R convert(@Note(number = 2) E error) throws E, Error;
    }

    static final Object IN_INITIALIZER = new Object() {};
    final Object inConstructor;

    ClassQueries() {
        class Local {}
        inConstructor = new Local();
    }

    static List<String> sorted(Object[] values) {
        return values == null ? null : Arrays.stream(values).map(String::valueOf).sorted().toList();
    }

    static void describe(Class<?> type) {
        show("class", type.toGenericString(), type.getSimpleName(), type.getCanonicalName());
        show("flags", type.getModifiers(), type.accessFlags(), type.isRecord(), type.isHidden());
        show("supertypes", type.getSuperclass(), List.of(type.getInterfaces()),
            type.getAnnotatedSuperclass(), List.of(type.getAnnotatedInterfaces()));
        show("outer", type.getDeclaringClass(), type.getEnclosingClass(), type.getEnclosingMethod(),
            type.getEnclosingConstructor());
        show("related", type.getNestHost(), sorted(type.getNestMembers()),
            sorted(type.getDeclaredClasses()), sorted(type.getPermittedSubclasses()));
        show("annotations", sorted(type.getDeclaredAnnotations()));
        for (Field field : type.getDeclaredFields())
            show("field", field.toGenericString(), field.getAnnotatedType(), sorted(field.getAnnotations()));
        List<Executable> executables = new ArrayList<>(List.of(type.getDeclaredMethods()));
        executables.addAll(List.of(type.getDeclaredConstructors()));
        executables.sort(Comparator.comparing(Executable::toString));
        for (Executable executable : executables)
            show("executable", executable.toGenericString(), executable.getAnnotatedReturnType(),
                List.of(executable.getParameters()), Arrays.deepToString(executable.getParameterAnnotations()));
        if (type.isRecord())
            for (RecordComponent part : type.getRecordComponents())
                show("component", part.getAccessor(), part.getAnnotatedType(), sorted(part.getAnnotations()));
    }

    public static void main(String[] args) {
        Class<?>[] types = {
            int.class, void.class, long[].class, Shape[][].class, Note.class, Shape.class, Point.class,
            Colour.class, Colour.GREEN.getClass(), Inner.class, IN_INITIALIZER.getClass(),
            new ClassQueries().inConstructor.getClass(), new Object() {}.getClass(),
        };
        for (Class<?> type : types) {
            describe(type);
            show("assignable", Arrays.stream(types).map(type::isAssignableFrom).toList(),
                Object.class.isAssignableFrom(type), Cloneable.class.isAssignableFrom(type));
        }
        show("members", sorted(ClassQueries.class.getDeclaredClasses()));
        attemptKind("null", () -> Object.class.isAssignableFrom(null));
    }
}
