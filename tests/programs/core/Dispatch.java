// Virtual, interface, default, private, super, bridge and nestmate calls; field hiding.
import static support.Report.*;

import module java.base;

public class Dispatch {
    interface Top {
        default String who() {
            return "Top" + secret();
        }

        private String secret() {
            return "+private";
        }

        static String make() {
            return "static";
        }
    }

    interface Left extends Top {
        default String who() {
            return "Left>" + Top.super.who();
        }
    }

    interface Right extends Top {}

    interface Again extends Top {
        String who();
    }

    static class Diamond implements Right, Left {}

    static class Concrete {
        public String who() {
            return "Concrete";
        }
    }

    static class ClassWins extends Concrete implements Left, Again {}

    abstract static class Miranda implements Again {
        String call() {
            return who();
        }
    }

    static class A {
        String name = "a";

        private String own() {
            return "A.own";
        }

        static String kind() {
            return "A.kind";
        }

        Object covariant() {
            return "A";
        }

        String chain() {
            return "A";
        }
    }

    static class B extends A {
        String name = "b";

        String own() {
            return "B.own";
        }

        static String kind() {
            return "B.kind";
        }

        @Override
        String covariant() {
            return "B";
        }
    }

    static class C extends B implements Comparable<C>, Cloneable {
        @Override
        String chain() {
            return "C>" + super.chain();
        }

        public int compareTo(C other) {
            return 42;
        }

        C copy() throws Exception {
            return (C) clone();
        }
    }

    private int hidden = 5;

    class Inner {
        private Inner() {}

        private int bump() {
            return ++hidden;
        }
    }

    public static void main(String[] args) throws Exception {
        Miranda m =
                new Miranda() {
                    public String who() {
                        return "anonymous";
                    }
                };
        for (Top top : new Top[] {new Right() {}, new Diamond(), new ClassWins(), m})
            show("who", top.who(), top.equals(top));
        show("other", m.call(), Top.make());
        C c = new C();
        A a = c, none = null;
        show(
                "classes",
                a.own(),
                c.own(),
                a.name,
                c.name,
                none.kind(),
                C.kind(),
                a.covariant(),
                a.chain());
        Comparable raw = c;
        show("bridge", raw.compareTo(c));
        attemptKind("bridge cast", () -> raw.compareTo("s"));
        attemptKind("null receiver", () -> none.own());
        c.name = "changed";
        show("clone", c.copy().name, ((A) c.copy()).name, c.copy() != c);
        attempt("not cloneable", () -> new Dispatch().clone());
        Dispatch outer = new Dispatch();
        show("nestmates", outer.new Inner().bump(), outer.new Inner().bump(), outer.hidden);
    }
}
