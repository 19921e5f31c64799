// Run-time annotations on every kind of element, and dynamic proxies.
import static support.Report.*;

import module java.base;

public class AnnotationsAndProxies {
    @Retention(RetentionPolicy.RUNTIME)
    @Inherited
    @interface Info {
        String name() default "none";

        long[] sizes() default {1, 1L << 40};

        Class<?> type() default void.class;

        TimeUnit unit() default TimeUnit.DAYS;

        double ratio() default -0.0;

        Tag tag() default @Tag("inner");
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Repeatable(Tags.class)
    @interface Tag {
        String value();
    }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Tags {
        Tag[] value();
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE_USE)
    @interface Use {
        int value();
    }

    @interface Invisible {}

    @Info(name = "b\u00e4se", type = int[].class)
    @Invisible
    static class Base {}

    @Tag("x")
    @Tag("y")
    static class Child extends Base {
        @Tag("field")
        List<@Use(1) String> names;

        @Use(2)
        int method(int plain, @Tag("parameter") String tagged) {
            return 0;
        }
    }

    public interface Service {
        long add(int a, long b);

        void fail() throws IOException;

        int broken();

        default String hello() {
            return "hello " + add(1, 2);
        }
    }

    public static void main(String[] args) throws Exception {
        Info info = Child.class.getAnnotation(Info.class);
        show(
                "values",
                info.name(),
                Arrays.toString(info.sizes()),
                info.type(),
                info.unit(),
                info.ratio(),
                info.tag(),
                Base.class.getAnnotations().length);
        show(
                "repeated",
                List.of(Child.class.getAnnotationsByType(Tag.class)),
                info.tag().hashCode(),
                info.equals(Base.class.getAnnotation(Info.class)));
        Field field = Child.class.getDeclaredField("names");
        Method method = Child.class.getDeclaredMethod("method", int.class, String.class);
        show(
                "members",
                List.of(field.getAnnotations()),
                field.getAnnotatedType(),
                method.getAnnotatedReturnType(),
                Arrays.deepToString(method.getParameterAnnotations()));
        show("default", Info.class.getMethod("unit").getDefaultValue());
        Service service =
                (Service)
                        java.lang.reflect.Proxy.newProxyInstance(
                                Service.class.getClassLoader(),
                                new Class<?>[] {Service.class, Runnable.class},
                                (proxy, m, a) ->
                                        switch (m.getName()) {
                                            case "add" -> (Integer) a[0] + (Long) a[1];
                                            case "hello" ->
                                                    InvocationHandler.invokeDefault(proxy, m, a);
                                            case "toString" -> "a proxy";
                                            case "broken" -> null;
                                            default -> throw new IOException(m.getName());
                                        });
        show(
                "proxy",
                service,
                service.add(1, 1L << 40),
                service.hello(),
                java.lang.reflect.Proxy.isProxyClass(service.getClass()));
        attempt(
                "declared",
                () -> {
                    service.fail();
                    return 0;
                });
        attemptKind("null for int", service::broken);
        try {
            ((Runnable) service).run();
        } catch (UndeclaredThrowableException e) {
            show("undeclared", e.getCause());
        }
    }
}
