// Access to a part of a mapped file that is gone throws, and works again once the file has grown.
import static java.nio.file.StandardOpenOption.*;
import static support.Report.*;

import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

public class ShrunkFiles {
    static final int SIZE = 2 << 20;

    /** The error may come some time after the access. */
    static void expectFault(String label, Runnable access) {
        try {
            access.run();
            for (int i = 0; i < 1000; i++) Thread.yield();
            show(label, "no error");
        } catch (InternalError expected) {
            show(label, expected.getMessage());
        }
    }

    public static void main(String[] args) throws Exception {
        Path path = Path.of("mapped");
        try (FileChannel file = FileChannel.open(path, CREATE, READ, WRITE)) {
            ByteBuffer mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, SIZE);
            byte[] copy = new byte[SIZE];
            file.truncate(1);
            expectFault("read", () -> mapped.get(SIZE / 2));
            expectFault("read again", () -> mapped.get(SIZE / 2));
            expectFault("write", () -> mapped.putLong(SIZE / 2, -1));
            expectFault("copy", () -> mapped.get(0, copy));
            file.write(ByteBuffer.wrap(new byte[] {5}), SIZE - 1);
            mapped.put(SIZE / 2, (byte) 9);
            show("grown", mapped.get(SIZE - 1), Files.readAllBytes(path)[SIZE / 2]);
        }
    }
}
