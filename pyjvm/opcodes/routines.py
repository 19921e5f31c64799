"""The intrinsics that call a function of pyjvm/routines. Their macros are in include/routines.h."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from pyjvm.opcodes.model import Intrinsic

LATIN1, UTF16 = "java/lang/StringLatin1", "java/lang/StringUTF16"
CODING, SUPPORT = "java/lang/StringCoding", "jdk/internal/util/ArraysSupport"
CRYPTO, DIGESTS = "com/sun/crypto/provider", "sun/security/provider"
IN_ARRAY, IN_MEMORY = "AT(i8, b, c)", "(char *)b + c"

# A routine does not poll for safepoints. Beyond these sizes the Java code, which does, takes over.
LONGEST_PATTERN = 1024
LONGEST_SORT = 1 << 19
LONGEST_MESSAGE = 1 << 26
LARGEST_PRODUCT = 1 << 26  # of the factors' lengths
LONGEST_MODULUS = 512


def _reading(owner: str, signature: str, call: str, *checks: str, static: bool = True) -> Intrinsic:
    """A row for a routine that changes nothing."""
    return Intrinsic(owner, signature, call, " && ".join(checks) or "1", static)


def _writing(owner: str, signature: str, call: str, *checks: str, static: bool = True) -> Intrinsic:
    return replace(_reading(owner, signature, call, *checks, static=static), writes=True)


def _if_available(rows: Iterable[Intrinsic]) -> Iterator[Intrinsic]:
    """For routines that have no portable version."""
    for row in rows:
        routine = re.findall(r"ROUTINE\(\w+\)", row.value)[0]
        yield replace(row, condition=f"{routine} && {row.condition}")


def _comparing() -> Iterator[Intrinsic]:
    both = "a && b"
    yield _reading(LATIN1, "compareTo([B[B)I", "compare_bytes(t, a, b)", both)
    mixed = "ROUTINE(compare_mixed)(WHOLE(a), WHOLE(b) >> 1)"
    yield _reading(LATIN1, "compareToUTF16([B[B)I", mixed, both)
    wide = "ROUTINE(compare_utf16)(WHOLE(a) >> 1, WHOLE(b) >> 1)"
    yield _reading(UTF16, "compareTo([B[B)I", wide, both)
    for shift, code, element in ((0, "B", "i8"), (1, "C", "u16"), (2, "I", "i32")):
        call = f"ROUTINE(mismatch)(START(a), START(b), c, {shift})"
        checks = "spans(a, 0, c)", "spans(b, 0, c)"
        yield _reading(SUPPORT, f"mismatch([{code}[{code}I)I", call, *checks)
        call = f"ROUTINE(mismatch)(AT({element}, a, b), AT({element}, c, d), e, {shift})"
        checks = "spans(a, b, e)", "spans(c, d, e)"
        yield _reading(SUPPORT, f"mismatch([{code}I[{code}II)I", call, *checks)
    signature = "vectorizedMismatch(Ljava/lang/Object;JLjava/lang/Object;JII)I"
    yield _reading(SUPPORT, signature, "ROUTINE(mismatch)(&RAW(u8, a, b), &RAW(u8, c, d), e, f)")


def _searching() -> Iterator[Intrinsic]:
    signature = "indexOfChar([BIII)I"
    call = "ROUTINE(find_byte)(START(a), c, d, b)"
    yield _reading(LATIN1, signature, call, "c >= 0", "spans(a, 0, d)")
    call = "(u32)b > 0xFFFF ? -1 : ROUTINE(find_unit)(START(a), c, d, b)"
    yield _reading(UTF16, signature, call, "c >= 0", "spans_units(a, 0, d)")
    end = "c < LENGTH(a) ? c + 1 : LENGTH(a)"
    call = f"(u32)b > 0xFF ? -1 : ROUTINE(find_last_byte)(START(a), {end}, b)"
    yield _reading(LATIN1, "lastIndexOf([BII)I", call, "a")
    for owner, name, routine, text, pattern in (
        (LATIN1, "indexOf", "find_latin1", "spans", "spans"),
        (UTF16, "indexOfUnsafe", "find_utf16", "spans_units", "spans_units"),
        (UTF16, "indexOfLatin1Unsafe", "find_latin1_in_utf16", "spans_units", "spans"),
    ):
        call = f"ROUTINE({routine})(START(a), e, b, START(c), d)"
        fits = f"e >= 0 && d > 0 && d <= {LONGEST_PATTERN}"
        checks = fits, f"{text}(a, 0, b)", f"{pattern}(c, 0, d)"
        yield _reading(owner, f"{name}([BI[BII)I", call, *checks)
    call = "ROUTINE(count_positives)(AT(i8, a, b), c)"
    yield _reading(CODING, "countPositives([BII)I", call, "spans(a, b, c)")


def _hashing() -> Iterator[Intrinsic]:
    for signature, routine, element, spans in (
        ("hashCode([BIII)I", "hash_bytes", "i8", "spans"),
        ("hashCode([CIII)I", "hash_chars", "u16", "spans"),
        ("hashCode([SIII)I", "hash_shorts", "i16", "spans"),
        ("hashCode([IIII)I", "hash_ints", "i32", "spans"),
        ("hashCodeOfUnsigned([BIII)I", "hash_latin1", "i8", "spans"),
        ("hashCodeOfUTF16([BIII)I", "hash_chars", "u16", "spans_units"),
    ):
        call = f"ROUTINE({routine})(AT({element}, a, b), c, d)"
        yield _reading(SUPPORT, signature, call, f"{spans}(a, b, c)")
    yield _reading(LATIN1, "hashCode([B)I", "ROUTINE(hash_latin1)(WHOLE(a), 0)", "a")


def _copying() -> Iterator[Intrinsic]:
    units_of = {"B": "spans_units", "C": "spans"}
    for code, spans in units_of.items():
        call = "ROUTINE(widen)(AT(i8, a, b), AT(u16, c, d), e)"
        checks = "spans(a, b, e)", f"{spans}(c, d, e)"
        yield _writing(LATIN1, f"inflate([BI[{code}II)V", call, *checks)
    for owner, name, code, largest in (
        (UTF16, "compress", "B", 0xFF),
        (UTF16, "compress", "C", 0xFF),
        (CODING, "implEncodeISOArray", "B", 0xFF),
        (CODING, "implEncodeAsciiArray", "C", 0x7F),
        ("sun/nio/cs/ISO_8859_1$Encoder", "implEncodeISOArray", "C", 0xFF),
    ):
        call = f"ROUTINE(narrow)(AT(u16, a, b), AT(i8, c, d), e, {largest})"
        checks = f"{units_of[code]}(a, b, e)", "spans(c, d, e)"
        yield _writing(owner, f"{name}([{code}I[BII)I", call, *checks)
    call = "LIBRARY(memmove)(AT(u16, d, e), AT(u16, a, b), 2 * (u64)(c - b))"
    checks = "spans_units(a, b, c - b)", "spans(d, e, c - b)"
    yield _writing(UTF16, "getChars([BII[CI)V", call, *checks)


def _arrays() -> Iterator[Intrinsic]:
    owner = "java/util/Arrays"
    for code, bits in {"Z": 8, "B": 8, "C": 16, "S": 16, "I": 32, "J": 64}.items():
        size, ones = bits // 8, f"{(2**64 - 1) // (2**bits - 1):#x}ul"
        call = f"ROUTINE(fill)(WHOLE(a) * {size}l, (u{bits})b * {ones})"
        yield _writing(owner, f"fill([{code}{code})V", call, "a")
        call = f"ROUTINE(fill)(AT(u{bits}, a, b), (c - b) * {size}l, (u{bits})d * {ones})"
        yield _writing(owner, f"fill([{code}II{code})V", call, "spans(a, b, c - b)")
    owner = "java/util/DualPivotQuicksort"
    for code in "IJFD":
        routine, element = ("sort_words", "i32") if code in "IF" else ("sort_longs", "i64")
        call = f"ROUTINE({routine})(AT({element}, b, d), e - d, {code in 'FD':d})"
        checks = "!a", "spans(b, d, e - d)", f"e - d <= {LONGEST_SORT}"
        yield _writing(owner, f"sort(L{owner}$Sorter;[{code}III)V", call, *checks)


def _numbers() -> Iterator[Intrinsic]:
    for name, routine, check in (
        ("log10", "common_logarithm", "is_normal(a) && (i64)to_bits_D(a) > 0"),
        ("cbrt", "cube_root", "is_normal(a)"),
        ("tanh", "hyperbolic_tangent", "is_normal(a)"),
    ):
        yield _reading("java/lang/Math", f"{name}(D)D", f"ROUTINE({routine})(a)", check)


def _bits() -> Iterator[Intrinsic]:
    for owner, code, bits in (("Integer", "I", 32), ("Long", "J", 64)):
        for name in ("compress", "expand"):
            call, check = f"{name.upper()}_BITS((u{bits})a, (u{bits})b)", f"ROUTINE({name}_bits)"
            yield _reading(f"java/lang/{owner}", f"{name}({code}{code}){code}", call, check)


def _big_integers() -> Iterator[Intrinsic]:
    def row(signature: str, call: str, *checks: str) -> Intrinsic:
        return _writing("java/math/BigInteger", signature, call, *checks)

    def multiply(signature: str, other: str, count: str, product: str) -> Intrinsic:
        call = f"ROUTINE(multiply_words)(START(a), b, START({other}), {count}, START({product}))"
        sizes = f"b > 0 && {count} > 0 && (i64)b * {count} <= {LARGEST_PRODUCT}"
        checks = "spans(a, 0, b)", f"spans({other}, 0, {count})", f"spans({product}, b, {count})"
        return row(signature, f"({call}, {product})", sizes, *checks)

    def montgomery(signature: str, other: str, names: str) -> Intrinsic:
        modulus, count, inverse, result = names.split()
        factors = f"START(a), START({other}), START({modulus})"
        call = f"ROUTINE(montgomery_multiply)({factors}, {count}, {inverse}, START({result}))"
        size = f"{count} % 2 == 0 && {count} <= {LONGEST_MODULUS}"
        checks = (f"spans({array}, 0, {count})" for array in ("a", other, modulus, result))
        return row(signature, f"({call}, {result})", size, *checks)

    yield multiply("implMultiplyToLen([II[II[I)[I", "c", "d", "e")
    yield multiply("implSquareToLen([II[II)[I", "a", "b", "c")
    yield montgomery("implMontgomeryMultiply([I[I[IIJ[I)[I", "b", "c d e f")
    yield montgomery("implMontgomerySquare([I[IIJ[I)[I", "a", "b c d e")
    checks = "d > 0 && d < 32", "spans(a, c, e)", "spans(b, 1, e)"
    for side, word in (("Left", "left"), ("Right", "right")):
        call = f"ROUTINE(shift_words_{word})(START(b), AT(i32, a, c), e, d)"
        yield row(f"shift{side}ImplWorker([I[IIII)V", call, *checks)


def _crcs() -> Iterator[Intrinsic]:
    owner = "java/util/zip/CRC32"
    yield _reading(owner, "update(II)I", "~ROUTINE(update_crc_by_byte)(~a, b)")
    call = "~ROUTINE(update_crc)(0, ~a, {}, d)"
    yield _reading(owner, "updateBytes0(I[BII)I", call.format(IN_ARRAY), "spans(b, c, d)")
    yield _reading(owner, "updateByteBuffer0(IJII)I", call.format(IN_MEMORY))
    owner, call = "java/util/zip/CRC32C", "ROUTINE(update_crc)(1, a, {}, d - c)"
    yield _reading(owner, "updateBytes(I[BII)I", call.format(IN_ARRAY), "spans(b, c, d - c)")
    yield _reading(owner, "updateDirectByteBuffer(IJII)I", call.format(IN_MEMORY))


def _adler() -> Iterator[Intrinsic]:
    owner, call = "java/util/zip/Adler32", "ROUTINE(adler32)(a, {}, d)"
    yield _reading(owner, "updateBytes(I[BII)I", call.format(IN_ARRAY), "spans(b, c, d)")
    yield _reading(owner, "updateByteBuffer(IJII)I", call.format(IN_MEMORY))


def _base64() -> Iterator[Intrinsic]:
    owner, places = "java/util/Base64", "AT(i8, b, c), AT(i8, e, f)"
    call = f"ROUTINE(encode_base64)({places}, (d - c) / 3, g)"
    checks = "spans(b, c, d - c)", "(d - c) % 3 == 0", "spans(e, f, (d - c) / 3 * 4)"
    yield _writing(f"{owner}$Encoder", "encodeBlock([BII[BIZ)V", call, *checks, static=False)
    # Padding and line ends decode to nothing, so the letters may be more than the room allows.
    groups = "(d - c) / 4 < (LENGTH(e) - f) / 3 ? (d - c) / 4 : (LENGTH(e) - f) / 3"
    call = f"ROUTINE(decode_base64)({places}, {groups}, g)"
    fits = "spans(b, c, d - c) && spans(e, f, 0)"
    yield _writing(f"{owner}$Decoder", "decodeBlock([BII[BIZZ)I", call, fits, static=False)


def _digests() -> Iterator[Intrinsic]:
    for owner, name, size in (
        ("MD5", "md5", 64),
        ("SHA", "sha1", 64),
        ("SHA2", "sha256", 64),
        ("SHA5", "sha512", 128),
    ):
        call, check = f"ROUTINE({name}_block)(t, a, AT(i8, b, c))", f"spans(b, c, {size})"
        yield _writing(f"{DIGESTS}/{owner}", "implCompress0([BI)V", call, check, static=False)
    call = "ROUTINE(keccak)(START(a))"
    yield _writing(f"{DIGESTS}/SHA3", "keccak([J)V", call, "spans(a, 0, 25)")


def _aes() -> Iterator[Intrinsic]:
    for name in ("Encrypt", "Decrypt"):
        call = f"ROUTINE(aes_block)(t, a, {name == 'Decrypt':d}, AT(i8, b, c), AT(i8, d, e))"
        signature, checks = f"impl{name}Block([BI[BI)V", ("spans(b, c, 16)", "spans(d, e, 16)")
        yield _writing(f"{CRYPTO}/AESCrypt", signature, call, *checks, static=False)
    for owner, name, routine in (
        ("ElectronicCodeBook", "implECBEncrypt", "ecb_encrypt"),
        ("ElectronicCodeBook", "implECBDecrypt", "ecb_decrypt"),
        ("CipherBlockChaining", "implEncrypt", "cbc_encrypt"),
        ("CipherBlockChaining", "implDecrypt", "cbc_decrypt"),
        ("CounterMode", "implCrypt", "ctr_crypt"),
    ):
        call = f"ROUTINE({routine})(t, a, AT(i8, b, c), AT(i8, e, f), d)"
        fits = f"spans(b, c, d) && spans(e, f, d) && d <= {LONGEST_MESSAGE}"
        checks = fits, "ROUTINE(uses_aes)(t, a)"
        yield _writing(f"{CRYPTO}/{owner}", f"{name}([BII[BI)I", call, *checks, static=False)
    owner = f"{CRYPTO}/GHASH"
    call = "ROUTINE(ghash)(AT(i8, a, b), c, START(d), START(e))"
    checks = f"(u32)c <= {LONGEST_MESSAGE // 16}", "spans(a, b, 16 * c)"
    yield _writing(owner, "processBlocks([BII[J[J)V", call, *checks)
    call = "ROUTINE(ghash)(AT(i8, a, b), 1, START(c), START(d))"
    yield _writing(owner, "processBlock([BI[J[J)V", call, "spans(a, b, 16)")


def _chacha() -> Iterator[Intrinsic]:
    owner = f"{CRYPTO}/ChaCha20Cipher"
    call, checks = "ROUTINE(chacha20_blocks)(START(a), START(b))", "spans(a, 0, 16)"
    yield _writing(owner, "implChaCha20Block([I[B)I", call, checks, "spans(b, 0, 1024)")
    call = "ROUTINE(exclusive_or)(AT(i8, a, b), AT(i8, c, d), AT(i8, e, f), g)"
    checks = "spans(a, b, g) && spans(c, d, g) && spans(e, f, g) && (c != e || f <= d)"
    yield _writing(owner, "xor([BI[BI[BII)V", call, checks)
    call = "ROUTINE(poly1305_blocks)(AT(i8, b, c), d / 16, START(e), START(f))"
    checks = f"spans(b, c, d) && d <= {LONGEST_MESSAGE}"
    signature = "processMultipleBlocks([BII[J[J)V"
    yield _writing(f"{CRYPTO}/Poly1305", signature, call, checks, static=False)


def routine_rows() -> Iterator[Intrinsic]:
    """All of them."""
    for group in (_comparing, _searching, _hashing, _copying, _arrays):
        yield from group()
    for group in (_big_integers, _bits, _adler, _chacha):
        yield from group()
    for group in (_numbers, _crcs, _base64, _digests, _aes):
        yield from _if_available(group())
