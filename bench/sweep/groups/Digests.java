import java.security.MessageDigest;
import java.util.Base64;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

public class Digests {
    public static void main(String[] args) throws Exception {
        Sweep.row("CRC32", 100_000, checksum(new CRC32()));
        Sweep.row("CRC32C", 100_000, checksum(new CRC32C()));
        Sweep.row("Adler32", 100_000, Sweep.HOT_CALLS, checksum(new Adler32()));
        Sweep.row("MD5", 20_000, digest("MD5"));
        Sweep.row("SHA-1", 20_000, digest("SHA-1"));
        Sweep.row("SHA-256", 20_000, digest("SHA-256"));
        Sweep.row("SHA-512", 20_000, digest("SHA-512"));
        Sweep.row("SHA3-256", 20_000, digest("SHA3-256"));
        Sweep.row("Base64 encode", 50_000, Sweep.HOT_CALLS, size -> {
            byte[] bytes = Inputs.bytes(size);
            return () -> Inputs.sample(Base64.getEncoder().encode(bytes));
        });
        Sweep.row("Base64 decode", 50_000, Sweep.HOT_CALLS, size -> {
            byte[] text = Base64.getEncoder().encode(Inputs.bytes(size));
            return () -> Inputs.sample(Base64.getDecoder().decode(text));
        });
    }

    static Sweep.Setup checksum(Checksum checksum) {
        return size -> {
            byte[] bytes = Inputs.bytes(size);
            return () -> {
                checksum.reset();
                checksum.update(bytes);
                return checksum.getValue();
            };
        };
    }

    static Sweep.Setup digest(String algorithm) {
        return size -> {
            byte[] bytes = Inputs.bytes(size);
            var digest = MessageDigest.getInstance(algorithm);
            return () -> Inputs.sample(digest.digest(bytes));
        };
    }
}
