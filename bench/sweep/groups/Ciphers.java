import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.spec.AlgorithmParameterSpec;
import javax.crypto.Cipher;
import javax.crypto.KeyAgreement;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

public class Ciphers {
    public static void main(String[] args) throws Exception {
        var block = new IvParameterSpec(Inputs.bytes(16));
        var nonce = new IvParameterSpec(Inputs.bytes(12));
        var tagged = new GCMParameterSpec(128, nonce.getIV());
        Sweep.row("AES-ECB", 16_384, Sweep.HOT_CALLS, roundTrip("AES/ECB/NoPadding", "AES", null));
        Sweep.row("AES-CBC", 16_384, Sweep.HOT_CALLS, roundTrip("AES/CBC/PKCS5Padding", "AES", block));
        Sweep.row("AES-CTR", 16_384, Sweep.HOT_CALLS, roundTrip("AES/CTR/NoPadding", "AES", block));
        Sweep.row("AES-GCM", 16_384, Sweep.HOT_CALLS, roundTrip("AES/GCM/NoPadding", "AES", tagged));
        Sweep.row("ChaCha20-Poly1305", 16_384, Sweep.HOT_CALLS,
                roundTrip("ChaCha20-Poly1305", "ChaCha20", nonce));
        Sweep.row("RSA", 1, signing("RSA", 2048, "SHA256withRSA"));
        Sweep.row("ECDSA P-256", 1, signing("EC", 256, "SHA256withECDSA"));
        Sweep.row("Ed25519", 1, signing("Ed25519", 255, "Ed25519"));
        Sweep.row("X25519", 1, Ciphers::agreeing);
    }

    static Sweep.Setup roundTrip(String name, String family, AlgorithmParameterSpec parameters) {
        return size -> {
            byte[] plain = Inputs.bytes(size);
            var key = new SecretKeySpec(Inputs.bytes(32), family);
            return () -> {
                // A cipher refuses to encrypt twice with one nonce.
                Cipher cipher = Cipher.getInstance(name);
                cipher.init(Cipher.ENCRYPT_MODE, key, parameters);
                byte[] secret = cipher.doFinal(plain);
                cipher.init(Cipher.DECRYPT_MODE, key, parameters);
                return Inputs.sample(secret) ^ Inputs.sample(cipher.doFinal(secret));
            };
        };
    }

    static Sweep.Setup signing(String family, int bits, String algorithm) {
        return count -> {
            var generator = KeyPairGenerator.getInstance(family);
            generator.initialize(bits);
            KeyPair keys = generator.generateKeyPair();
            var signature = Signature.getInstance(algorithm);
            return () -> {
                long verified = 0;
                for (int i = 0; i < count; i++) {
                    signature.initSign(keys.getPrivate());
                    signature.update((byte) i);
                    byte[] signed = signature.sign();
                    signature.initVerify(keys.getPublic());
                    signature.update((byte) i);
                    verified += signature.verify(signed) ? 1 : 0;
                }
                return verified;
            };
        };
    }

    static Sweep.Work agreeing(int count) throws Exception {
        KeyPair keys = KeyPairGenerator.getInstance("X25519").generateKeyPair();
        var agreement = KeyAgreement.getInstance("X25519");
        return () -> {
            long length = 0;
            for (int i = 0; i < count; i++) {
                agreement.init(keys.getPrivate());
                agreement.doPhase(keys.getPublic(), true);
                length += agreement.generateSecret().length;
            }
            return length;
        };
    }
}
