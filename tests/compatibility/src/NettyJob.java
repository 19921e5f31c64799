import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.*;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.LineBasedFrameDecoder;
import io.netty.handler.codec.string.*;
import java.io.*;
import java.net.*;
import java.util.concurrent.TimeUnit;

/** A server on loopback that reverses lines: event loops, pooled direct buffers and Unsafe. */
public final class NettyJob {
    static final class Reverser extends SimpleChannelInboundHandler<String> {
        @Override
        protected void channelRead0(ChannelHandlerContext context, String line) {
            context.writeAndFlush(new StringBuilder(line).reverse().append('\n'));
        }
    }

    public static void main(String[] args) throws Exception {
        EventLoopGroup loops = new NioEventLoopGroup(2);
        Channel server =
                new ServerBootstrap()
                        .group(loops)
                        .channel(NioServerSocketChannel.class)
                        .childHandler(
                                new ChannelInitializer<>() {
                                    @Override
                                    protected void initChannel(Channel channel) {
                                        channel.pipeline()
                                                .addLast(
                                                        new LineBasedFrameDecoder(1 << 16),
                                                        new StringDecoder(),
                                                        new StringEncoder(),
                                                        new Reverser());
                                    }
                                })
                        .bind(InetAddress.getLoopbackAddress(), 0)
                        .sync()
                        .channel();

        try (Socket socket = new Socket()) {
            socket.connect(server.localAddress());
            var requests = new PrintWriter(socket.getOutputStream(), true);
            var replies = new BufferedReader(new InputStreamReader(socket.getInputStream()));
            for (int i = 1; i <= 300; i++) {
                requests.println(("line " + i).repeat(i));
                System.out.println(replies.readLine().hashCode());
            }
        }
        loops.shutdownGracefully(0, 1, TimeUnit.MINUTES).sync();
    }
}
