// java.io on real files: streams, readers, random access and the usual failures.
import static support.Report.*;

import module java.base;

public class FileIo {
    public static void main(String[] args) throws Exception {
        File dir = Files.createTempDirectory("fileio").toFile(),
                data = new File(dir, "data"),
                text = new File(dir, "text");
        try (var out = new DataOutputStream(new BufferedOutputStream(new FileOutputStream(data)))) {
            out.writeInt(-2);
            out.writeLong(1L << 40);
            out.writeDouble(0.1);
            out.writeUTF("h\u00e9\0");
            out.write(new byte[20000]);
        }
        try (var in = new DataInputStream(new FileInputStream(data))) {
            show(
                    "data",
                    in.readInt(),
                    in.readLong(),
                    in.readDouble(),
                    in.readUTF().length(),
                    in.available(),
                    in.skip(5),
                    in.readAllBytes().length,
                    in.read());
            attempt("end", in::readInt);
        }
        try (var file = new RandomAccessFile(data, "rw")) {
            file.seek(2);
            file.writeShort(0x1234);
            file.setLength(6);
            file.seek(0);
            show(
                    "random access",
                    Integer.toHexString(file.readInt()),
                    file.getFilePointer(),
                    file.length());
        }
        try (var out = new PrintWriter(text, StandardCharsets.UTF_8)) {
            out.print("one\r\ntw\u00f6\n");
        }
        try (var out = new FileWriter(text, true)) {
            out.write("3");
        }
        try (var in = new BufferedReader(new FileReader(text))) {
            show("lines", in.lines().toList(), text.length());
        }
        FileInputStream closed = new FileInputStream(text);
        closed.close();
        attempt("closed", closed::read);
        try {
            new FileInputStream(new File(dir, "absent"));
        } catch (FileNotFoundException e) {
            show("absent", e.getMessage().replace(dir.getPath(), "DIR"));
        }
        File moved = new File(dir, "moved");
        show(
                "rename",
                text.renameTo(moved),
                text.exists(),
                moved.isFile(),
                moved.createNewFile(),
                new TreeSet<>(List.of(dir.list())));
        show("delete", dir.delete(), data.delete(), moved.delete(), dir.delete(), dir.exists());
        show("standard input", System.in.read());
    }
}
