// Loopback TCP and UDP, selectors, and child processes.
import static support.Report.*;

import module java.base;

public class SocketsAndProcesses {
    public static void main(String[] args) throws Exception {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket server = new ServerSocket(0, 5, loopback);
                Socket client = new Socket(loopback, server.getLocalPort());
                Socket peer = server.accept()) {
            client.setSoTimeout(10);
            attempt("read timeout", () -> client.getInputStream().read());
            client.setSoTimeout(0);
            FutureTask<Integer> echo =
                    new FutureTask<>(
                            () -> {
                                byte[] all = peer.getInputStream().readAllBytes();
                                peer.getOutputStream().write(("got " + all.length).getBytes());
                                peer.shutdownOutput();
                                return Arrays.hashCode(all);
                            });
            new Thread(echo).start();
            client.getOutputStream().write("payload".repeat(30000).getBytes());
            client.shutdownOutput();
            show(
                    "tcp",
                    new String(client.getInputStream().readAllBytes()),
                    echo.get(),
                    peer.getPort() == client.getLocalPort());
        }
        try (Selector selector = Selector.open();
                ServerSocketChannel server =
                        ServerSocketChannel.open().bind(new InetSocketAddress(loopback, 0))) {
            server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
            show("idle", selector.selectNow(), server.accept(), selector.wakeup().select());
            try (SocketChannel client = SocketChannel.open(server.getLocalAddress())) {
                show(
                        "ready",
                        selector.select(),
                        selector.selectedKeys().iterator().next().isAcceptable());
                try (SocketChannel peer = server.accept()) {
                    client.write(ByteBuffer.wrap(new byte[] {9}));
                    ByteBuffer into = ByteBuffer.allocateDirect(4);
                    show("channel", peer.read(into), into.get(0));
                    Thread.currentThread().interrupt();
                    attemptKind("interrupted read", () -> peer.read(into));
                    show("closed by it", Thread.interrupted(), peer.isOpen());
                }
            }
        }
        try (DatagramSocket udp = new DatagramSocket(0, loopback)) {
            udp.send(new DatagramPacket("datagram".getBytes(), 8, udp.getLocalSocketAddress()));
            DatagramPacket packet = new DatagramPacket(new byte[4], 4);
            udp.receive(packet);
            show("udp", new String(packet.getData()), packet.getLength());
        }
        ProcessBuilder builder =
                new ProcessBuilder(
                        "sh", "-c", "read line; echo \"$line $WORD\"; echo problem >&2; exit 7");
        builder.environment().put("WORD", "child");
        Process child = builder.start();
        try (var in = child.outputWriter()) {
            in.write("hello\n");
        }
        show(
                "process",
                child.inputReader().readLine(),
                child.errorReader().readLine(),
                child.waitFor(),
                child.isAlive());
        Process waiting = new ProcessBuilder("cat").start();
        show(
                "running",
                waiting.waitFor(5, TimeUnit.MILLISECONDS),
                waiting.toHandle().parent().orElseThrow().equals(ProcessHandle.current()));
        show("killed", waiting.destroyForcibly().onExit().get().exitValue());
        attemptKind("no such program", () -> new ProcessBuilder("/no/such/program").start());
    }
}
