// library: full
import com.sun.net.httpserver.HttpServer;
import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;

/** Files in the current folder, buffers, and servers of its own on the loopback interface. */
public class InputOutput {
    static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    static final int CLIENTS = 4;

    public static void main(String[] args) throws Exception {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        Sweep.row("small reads", 64_000, size -> {
            Path file = Files.write(Path.of("small"), Inputs.bytes(size));
            return () -> {
                byte[] piece = new byte[64];
                long sum = 0;
                try (var stream = new FileInputStream(file.toFile())) {
                    while (stream.read(piece) > 0) sum += piece[0];
                }
                return sum;
            };
        });
        Sweep.row("read lines", 200_000, size -> {
            Path file = Files.writeString(Path.of("lines"), Inputs.text(size).replace('z', '\n'));
            return () -> {
                try (BufferedReader reader = Files.newBufferedReader(file)) {
                    return reader.lines().mapToInt(String::length).sum();
                }
            };
        });
        Sweep.row("create and delete files", 50, size -> () -> {
            long sum = 0;
            for (int i = 0; i < size; i++) {
                Path file = Files.writeString(Path.of("file" + i), "contents");
                sum += Files.size(file) + Files.readAllBytes(file).length;
                Files.delete(file);
            }
            return sum;
        });
        Sweep.row("mapped file", 400_000, size -> {
            Path file = Files.write(Path.of("mapped" + size), Inputs.bytes(size));
            try (FileChannel channel = FileChannel.open(file)) {
                ByteBuffer mapped = channel.map(FileChannel.MapMode.READ_ONLY, 0, size);
                return () -> sumInts(mapped.rewind());
            }
        });
        Sweep.row("heap buffer", 100_000, filling(ByteBuffer::allocate));
        Sweep.row("direct buffer", 100_000, filling(ByteBuffer::allocateDirect));
        Sweep.row("socket round trips", 200, InputOutput::echoing);
        Sweep.row("HTTP server", 50, 100, InputOutput::serving);
    }

    static long sumInts(ByteBuffer buffer) {
        long sum = 0;
        while (buffer.remaining() >= Integer.BYTES) sum += buffer.getInt();
        return sum;
    }

    static Sweep.Setup filling(IntFunction<ByteBuffer> allocate) {
        return size -> {
            ByteBuffer buffer = allocate.apply(size);
            return () -> {
                buffer.clear();
                for (int i = 0; buffer.remaining() >= 11; i++) {
                    buffer.put((byte) i).putShort((short) i).putLong(i);
                }
                return sumInts(buffer.flip());
            };
        };
    }

    static Sweep.Work echoing(int trips) throws IOException {
        Socket client, served;
        try (ServerSocket listener = new ServerSocket(0, 1, LOOPBACK)) {
            client = new Socket(LOOPBACK, listener.getLocalPort());
            served = listener.accept();
        }
        byte[] message = Inputs.bytes(256);
        return new Sweep.Work() {
            public long run() throws IOException {
                long sum = 0;
                for (int i = 0; i < trips; i++) {
                    client.getOutputStream().write(message);
                    served.getOutputStream().write(served.getInputStream().readNBytes(message.length));
                    sum += Inputs.sample(client.getInputStream().readNBytes(message.length));
                }
                return sum;
            }

            public void close() throws IOException {
                client.close();
                served.close();
            }
        };
    }

    /** Each client keeps its connection, and the server gives each request a virtual thread. */
    static Sweep.Work serving(int requestsEach) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(LOOPBACK, 0), 0);
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.createContext("/", exchange -> {
            byte[] body = "{\"path\": \"%s\"}".formatted(exchange.getRequestURI()).repeat(20).getBytes();
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
        ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
        Callable<Long> client = () -> fetch(server.getAddress().getPort(), requestsEach);
        return new Sweep.Work() {
            public long run() throws Exception {
                long sum = 0;
                for (Future<Long> each : clients.invokeAll(Collections.nCopies(CLIENTS, client))) {
                    sum += each.get();
                }
                return sum;
            }

            public void close() {
                clients.close();
                server.stop(0);
            }
        };
    }

    static long fetch(int port, int requests) throws Exception {
        long sum = 0;
        for (int i = 0; i < requests; i++) {
            URL url = new URI("http", null, LOOPBACK.getHostAddress(), port, "/" + i, null, null).toURL();
            try (InputStream body = url.openConnection(Proxy.NO_PROXY).getInputStream()) {
                sum += body.readAllBytes().length;
            }
        }
        return sum;
    }
}
