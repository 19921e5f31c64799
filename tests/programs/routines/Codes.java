// The routines for checksums, Base64, digests and ciphers, on data that comes in uneven pieces.
import static support.Report.*;
import static support.Tally.*;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Arrays;
import java.util.Base64;
import java.util.Random;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

public class Codes {
    static final int[] LENGTHS = {0, 1, 15, 16, 17, 47, 48, 49, 64, 127, 128, 255, 256, 321, 512, 1040, 2100};
    static final Random random = new Random(3);

    static byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    static byte[] ones(int length) {
        byte[] bytes = new byte[length];
        Arrays.fill(bytes, (byte) -1);
        return bytes;
    }

    public static void main(String[] args) throws Exception {
        for (Checksum checksum : new Checksum[] {new CRC32(), new CRC32C(), new Adler32()}) checksum(checksum);
        base64(Base64.getEncoder(), Base64.getDecoder());
        base64(Base64.getUrlEncoder().withoutPadding(), Base64.getUrlDecoder());
        base64(Base64.getMimeEncoder(), Base64.getMimeDecoder());
        for (String name : new String[] {"MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512", "SHA3-256"}) {
            var digest = MessageDigest.getInstance(name);
            for (int length : LENGTHS) {
                digest.update(bytes(length + 3), 3, length);
                add(digest.digest(bytes(length)));
            }
            line(name);
        }
        for (int size : new int[] {16, 24, 32}) {
            cipher("AES/ECB/PKCS5Padding", size, null);
            cipher("AES/CBC/PKCS5Padding", size, new IvParameterSpec(bytes(16)));
            cipher("AES/GCM/NoPadding", size, new GCMParameterSpec(128, bytes(size - 4)));
            // The counter wraps in its low half, or altogether.
            byte[] counter = ones(16);
            counter[15] = (byte) (-2 * size);
            counter[7] = (byte) (size - 17);
            cipher("AES/CTR/NoPadding", size, new IvParameterSpec(counter));
        }
        cipher("AES/CFB/NoPadding", 16, new IvParameterSpec(bytes(16)));
        cipher("DES/CBC/PKCS5Padding", 8, new IvParameterSpec(bytes(8)));
        cipher("DES/CTR/NoPadding", 8, new IvParameterSpec(bytes(8)));
        cipher("ChaCha20-Poly1305", 32, new IvParameterSpec(bytes(12)));
    }

    static void checksum(Checksum checksum) {
        for (int length : LENGTHS) {
            byte[] bytes = bytes(length + 5);
            checksum.update(bytes, 5, length);
            checksum.update(length);
            checksum.update(ByteBuffer.allocateDirect(length + 5).put(bytes).position(2));
            add(checksum.getValue());
        }
        checksum.update(ones(150_000));
        add(checksum.getValue());
        line(checksum.getClass().getName());
        attempt("past the end", () -> { checksum.update(new byte[4], 2, 3); return 0; });
    }

    static void base64(Base64.Encoder encoder, Base64.Decoder decoder) {
        for (int length : LENGTHS) {
            byte[] text = encoder.encode(bytes(length));
            add(text);
            add(decoder.decode(text));
        }
        byte[] text = encoder.encode(bytes(57));
        for (int letter = 0; letter < 256; letter++) {
            byte[] changed = text.clone(), room = new byte[60];
            changed[letter % text.length] = (byte) letter;
            try {
                add(decoder.decode(changed, room));
            } catch (IllegalArgumentException e) {
                add(e.getMessage());
            }
            add(room);
        }
        line("Base64");
    }

    static void cipher(String name, int keySize, AlgorithmParameterSpec parameters) throws Exception {
        var cipher = Cipher.getInstance(name);
        var pieces = new ByteArrayOutputStream();
        for (int length : LENGTHS) {
            var key = new SecretKeySpec(bytes(keySize), name.split("[/-]")[0]);
            byte[] plain = length % 2 == 0 ? bytes(length) : ones(length);
            cipher.init(Cipher.ENCRYPT_MODE, key, parameters);
            pieces.reset();
            byte[] first = cipher.update(plain, 0, length / 7);
            if (first != null) pieces.write(first);
            pieces.write(cipher.doFinal(plain, length / 7, length - length / 7));
            byte[] secret = pieces.toByteArray();
            add(secret);
            cipher.init(Cipher.DECRYPT_MODE, key, parameters);
            add(cipher.doFinal(secret, 0, secret.length, secret, 0));
            add(Arrays.mismatch(secret, plain));
        }
        line(name);
    }
}
