import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.zip.Deflater;

/** Takes every kind of thing from the system, and gives nothing back. */
public class Hoarder {
    static final List<Object> KEPT = new ArrayList<>();
    static volatile Object latest;  // makes an array escape; many threads write it at once
    public static int counter;

    public static void hoard(String file) throws Exception {
        var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        var selector = Selector.open();
        var channel = FileChannel.open(Path.of(file));
        KEPT.addAll(List.of(
            new byte[4 << 20], ByteBuffer.allocateDirect(2 << 20), new Deflater(),
            new FileInputStream(file), channel.map(FileChannel.MapMode.READ_ONLY, 0, 1)));
        leave(server::accept);
        leave(selector::select);
        leave(() -> Pipe.open().source().read(ByteBuffer.allocate(1)));
        leave(() -> Endless.count(-1));
        leave(new SynchronousQueue<>()::take);
        Thread.ofVirtual().start(() -> {}).join();
    }

    static void leave(Callable<?> work) { new Thread(new FutureTask<>(work)).start(); }

    public static void open(String pipe) { leave(() -> new FileInputStream(pipe)); }

    public static void addHook(String text) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println(text)));
    }

    public static void exitStubbornly(int status) {
        while (true) {
            try { System.exit(status); } catch (Throwable e) { System.out.println("caught"); }
            finally { System.out.println("finally"); }
        }
    }

    public static void exitElsewhere(int status) { new Thread(() -> System.exit(status)).start(); }

    public static long makeGarbage(int megabytes) {
        long total = 0;
        for (int i = 0; i < megabytes * 16; i++) {
            byte[] garbage = new byte[1 << 16];
            latest = garbage;
            total += garbage.length;
        }
        return total >> 20;
    }

    public static int countNulls(int turns) {
        int count = 0;
        for (int i = 0; i < turns; i++) {
            try { (i % 100 == 0 ? null : "").length(); } catch (NullPointerException e) { count++; }
        }
        return count;
    }
}
