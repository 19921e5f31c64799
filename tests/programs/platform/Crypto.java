// Digests, MACs, ciphers and a signature, on fixed inputs.
import static support.Report.*;

import module java.base;

public class Crypto {
    static String hex(byte[] bytes) {
        return HexFormat.of().formatHex(bytes);
    }

    public static void main(String[] args) throws Exception {
        byte[] message = "The quick brown fox jumps over the lazy dog. ".repeat(5).getBytes(),
                key = new byte[32];
        for (int i = 0; i < key.length; i++) key[i] = (byte) (i * 9);
        for (String name : List.of("MD5", "SHA-1", "SHA-256", "SHA-512", "SHA3-256"))
            show("digest", name, hex(MessageDigest.getInstance(name).digest(message)));
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(key, "HmacSHA256"));
        show("mac", Base64.getEncoder().encodeToString(mac.doFinal(message)));
        record Suite(String name, String algorithm, AlgorithmParameterSpec parameters) {}
        for (Suite suite :
                List.of(
                        new Suite("AES/CBC/PKCS5Padding", "AES", new IvParameterSpec(key, 0, 16)),
                        new Suite(
                                "AES/GCM/NoPadding", "AES", new GCMParameterSpec(128, key, 0, 12)),
                        new Suite(
                                "ChaCha20-Poly1305",
                                "ChaCha20",
                                new IvParameterSpec(key, 0, 12)))) {
            Cipher encrypt = Cipher.getInstance(suite.name),
                    decrypt = Cipher.getInstance(suite.name);
            encrypt.init(
                    Cipher.ENCRYPT_MODE, new SecretKeySpec(key, suite.algorithm), suite.parameters);
            decrypt.init(
                    Cipher.DECRYPT_MODE, new SecretKeySpec(key, suite.algorithm), suite.parameters);
            byte[] sealed = encrypt.doFinal(message, 0, 40);
            show("cipher", suite.name, hex(sealed), new String(decrypt.doFinal(sealed)));
            sealed[sealed.length - 1] ^= 1;
            decrypt.init(
                    Cipher.DECRYPT_MODE, new SecretKeySpec(key, suite.algorithm), suite.parameters);
            attemptKind("  altered", () -> decrypt.doFinal(sealed).length);
        }
        var signer = java.security.Signature.getInstance("Ed25519");
        signer.initSign(
                KeyFactory.getInstance("Ed25519")
                        .generatePrivate(new EdECPrivateKeySpec(NamedParameterSpec.ED25519, key)));
        signer.update(message);
        show("signature", hex(signer.sign()));
        byte[] noise = new byte[32];
        new SecureRandom().nextBytes(noise);
        show("entropy", !Arrays.equals(noise, new byte[32]));
        attempt("unknown", () -> MessageDigest.getInstance("none"));
    }
}
