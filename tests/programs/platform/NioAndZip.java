// Buffers, channels, mapped files, the file-system API, compression and archives.
import static support.Report.*;

import module java.base;

public class NioAndZip {
    public static void main(String[] args) throws Exception {
        for (ByteBuffer b : List.of(ByteBuffer.allocate(32), ByteBuffer.allocateDirect(32))) {
            b.put((byte) 1)
                    .putInt(0x01020304)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putDouble(1.5)
                    .putChar('z')
                    .flip();
            show(
                    "buffer",
                    b.remaining(),
                    Integer.toHexString(b.getInt(1)),
                    b.getDouble(5),
                    b.slice(1, 8).asShortBuffer().get(1),
                    b.hashCode());
            attemptKind("underflow", () -> b.position(12).getLong());
        }
        Path dir = Files.createTempDirectory("nio"),
                file = Files.createDirectories(dir.resolve("a/b")).resolve("f.txt");
        Files.writeString(file, "0123456789".repeat(1000));
        try (FileChannel channel =
                        FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE);
                FileLock lock = channel.lock()) {
            MappedByteBuffer map = channel.map(FileChannel.MapMode.READ_WRITE, 4100, 16);
            map.put(0, (byte) 'X');
            map.force();
            ByteBuffer into = ByteBuffer.allocate(4);
            show(
                    "channel",
                    channel.read(into, 4099),
                    new String(into.array()),
                    channel.size(),
                    lock.isValid());
        }
        Path link = Files.createSymbolicLink(dir.resolve("link"), dir.relativize(file));
        Files.setLastModifiedTime(file, FileTime.fromMillis(86400000));
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));
        show(
                "attributes",
                Files.readSymbolicLink(link),
                Files.size(link),
                Files.getLastModifiedTime(link),
                PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
        attemptKind("exists", () -> Files.createFile(file));
        attemptKind("absent", () -> Files.size(dir.resolve("absent")));
        attemptKind("not empty", () -> Files.deleteIfExists(dir.resolve("a")));
        byte[] data = Files.readAllBytes(file);
        for (Checksum sum : List.of(new CRC32(), new CRC32C(), new Adler32())) {
            sum.update(data);
            show("checksum", sum.getValue());
        }
        var packed = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(packed)) {
            out.write(data);
        }
        show(
                "gzip",
                packed.size() < 200,
                Arrays.equals(
                        data,
                        new GZIPInputStream(new ByteArrayInputStream(packed.toByteArray()))
                                .readAllBytes()));
        attempt(
                "not deflate",
                () -> new InflaterInputStream(new ByteArrayInputStream(data)).read());
        Path zip = dir.resolve("z.zip");
        try (var out = new ZipOutputStream(Files.newOutputStream(zip))) {
            for (String name : List.of("one", "d/tw\u00f6")) {
                out.putNextEntry(new ZipEntry(name));
                out.write(data, 0, name.length() * 100);
            }
        }
        try (var fs = FileSystems.newFileSystem(zip)) {
            Files.writeString(fs.getPath("three"), "added");
        }
        try (var in = new ZipFile(zip.toFile())) {
            show(
                    "zip",
                    in.stream()
                            .map(e -> e.getName() + " " + e.getSize() + " " + e.getCrc())
                            .sorted()
                            .toList());
        }
        try (var walk = Files.walk(dir)) {
            for (Path path : walk.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
                show("deleted", "./" + dir.relativize(path));
            }
        }
    }
}
