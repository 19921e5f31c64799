// javac: -XDignore.symbol.file
// Handlers of sun.misc.Signal, the signals that the VM keeps, and what child processes inherit.
import static support.Report.*;

import module java.base;
import sun.misc.Signal;
import sun.misc.SignalHandler;

public class Signals {
    public static void main(String[] args) throws Exception {
        var caught = new LinkedBlockingQueue<Signal>();
        SignalHandler handler = caught::add;
        for (String name : List.of("USR1", "WINCH", "TERM")) {
            Signal.handle(new Signal(name), handler);
            Signal.raise(new Signal(name));
            Signal signal = caught.take();
            show(name, signal, signal.getNumber(), Signal.handle(signal, SignalHandler.SIG_IGN) == handler);
        }
        attempt("unknown", () -> new Signal("NOPE"));
        attempt("kept", () -> Signal.handle(new Signal("QUIT"), handler));
        attempt("impossible", () -> Signal.handle(new Signal("KILL"), handler));
        show("SIGPIPE ends a child", new ProcessBuilder("sh", "-c", "kill -PIPE $$").start().waitFor());
    }
}
