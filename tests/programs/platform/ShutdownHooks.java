// exit: 42
// System.exit from another thread runs the hooks, skips finally blocks and sets the status.
import static support.Report.*;

import module java.base;

public class ShutdownHooks {
    public static void main(String[] args) throws Exception {
        Runtime runtime = Runtime.getRuntime();
        Thread main = Thread.currentThread(),
                removed = new Thread(() -> show("removed hook", "ran"));
        Thread hook =
                new Thread(
                        () -> {
                            show("hook", Thread.currentThread().getName(), main.isAlive());
                            attempt(
                                    "too late",
                                    () -> {
                                        runtime.addShutdownHook(new Thread());
                                        return 0;
                                    });
                        },
                        "farewell");
        runtime.addShutdownHook(hook);
        runtime.addShutdownHook(removed);
        attempt(
                "twice",
                () -> {
                    runtime.addShutdownHook(hook);
                    return 0;
                });
        show("remove", runtime.removeShutdownHook(removed), runtime.removeShutdownHook(removed));
        new Thread(
                        () -> {
                            try {
                                System.exit(42);
                            } finally {
                                show("finally", "ran");
                            }
                        })
                .start();
        main.join();
    }
}
