/** Main methods. */
public class Programs {
    public static void main(String[] words) {
        new Thread(() -> {
            try { Thread.sleep(50); } catch (InterruptedException e) { return; }
            System.out.println(String.join("+", words));
        }).start();
    }

    static class Compact {
        void main() { System.out.println("compact"); }
    }

    static class Failing {
        public static void main(String[] words) { throw new IllegalStateException("broken"); }
    }

    static class Exiting {
        public static void main(String[] words) { System.exit(words.length); }
    }
}
