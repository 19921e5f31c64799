"""Methods of the class library that every tier computes in place of calling them.

A row without a condition replaces the method's body. One with a condition is a fast path: when
that fails, the real method is called. The receiver, if any, is the first input.
"""

from collections.abc import Iterator

from pyjvm.opcodes.model import C_TYPES, Intrinsic
from pyjvm.opcodes.routines import routine_rows

OBJECT = "Ljava/lang/Object;"
STRING = "Ljava/lang/String;"
UNSAFE = "jdk/internal/misc/Unsafe"


def _math() -> Iterator[Intrinsic]:
    def row(signature: str, value: str) -> Intrinsic:
        return Intrinsic("java/lang/Math", signature, value)

    for code in "IJ":
        yield row(f"min({code}{code}){code}", "a < b ? a : b")
        yield row(f"max({code}{code}){code}", "a > b ? a : b")
        yield row(f"abs({code}){code}", "a < 0 ? -a : a")
        overflows = f"({{ {C_TYPES[code]} product; __builtin_mul_overflow(a, b, &product); }})"
        signature = f"multiplyExact({code}{code}){code}"
        yield Intrinsic("java/lang/Math", signature, "a * b", f"!{overflows}")
    for code in "FD":
        # Equal numbers differ only if they are zeros, whose sign bits then decide.
        for name, sign in (("min", "|"), ("max", "&")):
            tie = f"from_bits_{code}(to_bits_{code}(a) {sign} to_bits_{code}(b))"
            usual, rare = f"pick_{name}_{code}(a, b)", f"a != a ? a : b != b ? b : {tie}"
            value = f"LIKELY(__builtin_islessgreater(a, b)) ? {usual} : {rare}"
            yield row(f"{name}({code}{code}){code}", value)
    yield row("abs(D)D", "absolute_double(a)")
    yield row("multiplyHigh(JJ)J", "(__int128)a * b >> 64")
    yield row("unsignedMultiplyHigh(JJ)J", "(unsigned __int128)(u64)a * (u64)b >> 64")
    yield row("sqrt(D)D", "__builtin_sqrt(a)")
    yield Intrinsic("java/lang/StrictMath", "sqrt(D)D", "__builtin_sqrt(a)")
    yield row("fma(DDD)D", "LIBRARY(fma)(a, b, c)")
    yield row("fma(FFF)F", "LIBRARY(fmaf)(a, b, c)")
    for name in ("floor", "ceil", "rint", "sin", "cos", "tan", "exp", "log"):
        yield row(f"{name}(D)D", f"LIBRARY({name})(a)")
    yield row("pow(DD)D", "power(t, a, b)")


def _bits() -> Iterator[Intrinsic]:
    for owner, code, width, suffix in (("Integer", "I", 32, ""), ("Long", "J", 64, "l")):
        values = {
            f"bitCount({code})I": f"count_bits((u{width})a)",
            f"numberOfLeadingZeros({code})I": f"a ? __builtin_clz{suffix}(a) : {width}",
            f"numberOfTrailingZeros({code})I": f"a ? __builtin_ctz{suffix}(a) : {width}",
            f"reverse({code}){code}": f"reverse_bits(a) >> {64 - width}",
            f"reverseBytes({code}){code}": f"__builtin_bswap{width}(a)",
        }
        yield from (Intrinsic(f"java/lang/{owner}", *row) for row in values.items())
    yield Intrinsic("java/lang/Float", "floatToRawIntBits(F)I", "to_bits_F(a)")
    yield Intrinsic("java/lang/Float", "intBitsToFloat(I)F", "from_bits_F(a)")
    yield Intrinsic("java/lang/Double", "doubleToRawLongBits(D)J", "to_bits_D(a)")
    yield Intrinsic("java/lang/Double", "longBitsToDouble(J)D", "from_bits_D(a)")


def _unsafe() -> Iterator[Intrinsic]:
    def row(signature: str, value: str) -> Intrinsic:
        return Intrinsic(UNSAFE, signature, value, static=False)

    primitives = {
        "Boolean": ("Z", "u8"),
        "Byte": ("B", "i8"),
        "Char": ("C", "u16"),
        "Short": ("S", "i16"),
        "Int": ("I", "i32"),
        "Long": ("J", "i64"),
        "Float": ("F", "float"),
        "Double": ("D", "double"),
    }
    card = "mark_card(&t->mutator, (char *)b + c)"
    for name, (code, memory) in (primitives | {"Reference": (OBJECT, "u32")}).items():
        place, is_reference = f"RAW({memory}, b, c)", code == OBJECT
        plain = f"LOOSE({memory}, b, c)"  # only atomic accesses must be aligned
        load = {OBJECT: "DECODE({})", "Z": "{} != 0"}.get(code, "{}")
        stored, after = ("compress(d)", f", {card}") if is_reference else ("d", "")
        getter, setter = f"({OBJECT}J){code}", f"({OBJECT}J{code})V"
        yield row(f"get{name}{getter}", load.format(plain))
        yield row(f"put{name}{setter}", f"{plain} = {stored}{after}")
        yield row(f"get{name}Volatile{getter}", load.format(f"LOAD_VOLATILE({place})"))
        yield row(f"put{name}Volatile{setter}", f"STORE_VOLATILE({place}, {stored}){after}")
        if name in ("Char", "Short", "Int", "Long"):
            yield row(f"get{name}Unaligned{getter}", plain)
            yield row(f"put{name}Unaligned{setter}", f"{plain} = d")
        if name in ("Int", "Long", "Reference"):
            yield row(f"get{name}Acquire{getter}", load.format(f"load_acquire(&{place})"))
            yield row(f"put{name}Release{setter}", f"store_release(&{place}, {stored}){after}")
            # No collection can come between the card's mark and the store.
            before, pair = (
                (f"{card}, ", "compress(d), compress(e)") if is_reference else ("", "d, e")
            )
            parameters = f"({OBJECT}J{code}{code})"
            yield row(
                f"compareAndSet{name}{parameters}Z", f"{before}compare_and_set(&{place}, {pair})"
            )
            exchanged = load.format(f"compare_and_exchange(&{place}, {pair})")
            yield row(f"compareAndExchange{name}{parameters}{code}", before + exchanged)
        if name in ("Int", "Long"):
            yield row(f"getAndAdd{name}({OBJECT}J{code}){code}", f"fetch_add(&{place}, d)")
    for fence, value in {"full": "full", "load": "acquire", "store": "release"}.items():
        yield row(f"{fence}Fence()V", f"{value}_fence()")
    yield row("storeStoreFence()V", "release_fence()")


def _runtime() -> Iterator[Intrinsic]:
    thread, cls = "java/lang/Thread", "java/lang/Class"
    yield Intrinsic(thread, f"currentThread()L{thread};", "t->object")
    yield Intrinsic(thread, f"currentCarrierThread()L{thread};", "t->carrier")
    yield Intrinsic(thread, f"scopedValueCache()[{OBJECT}", "t->scoped_value_cache")
    yield Intrinsic(thread, f"setScopedValueCache([{OBJECT})V", "t->scoped_value_cache = a")
    yield Intrinsic(thread, "onSpinWait()V", "({ spin_pause(); })")
    mirror = "class_of(a)->shape.mirror"
    yield Intrinsic("java/lang/Object", f"getClass()L{cls};", mirror, static=False)
    instance = "is_subtype(class_of(b), hidden_word(a))"
    yield Intrinsic(cls, f"isInstance({OBJECT})Z", f"b && {instance}", static=False)
    assignable = "is_subtype(hidden_word(b), hidden_word(a))"
    yield Intrinsic(cls, f"isAssignableFrom(L{cls};)Z", assignable, "b != 0", static=False)
    yield Intrinsic(cls, f"getSuperclass()L{cls};", "superclass_mirror(a)", static=False)
    length, is_array = "((Array *)a)->length", "a && class_of(a)->component"
    yield Intrinsic("java/lang/reflect/Array", f"getLength({OBJECT})I", length, is_array)
    refers = "load_acquire(&RAW(u32, a, t->vm->known.referent)) == compress(b)"
    yield Intrinsic("java/lang/ref/Reference", f"refersTo0({OBJECT})Z", refers, static=False)
    yield Intrinsic(cls, f"cast({OBJECT}){OBJECT}", "b", f"!b || {instance}", static=False)
    yield Intrinsic(
        "java/lang/System",
        f"arraycopy({OBJECT}I{OBJECT}II)V",
        "copy_elements(t, a, b, c, d, e)",
        "is_plain_copy(a, b, c, d, e)",
    )


def _checks_and_strings() -> Iterator[Intrinsic]:
    def fast(
        owner: str, signature: str, value: str, condition: str, static: bool = True
    ) -> Intrinsic:
        return Intrinsic(owner, signature, value, condition, static, prefer_bytecode=True)

    in_range = "a >= 0 && a < b"
    formatter = "Ljava/util/function/BiFunction;"
    yield fast("jdk/internal/util/Preconditions", f"checkIndex(II{formatter})I", "a", in_range)
    yield fast("java/util/Objects", "checkIndex(II)I", "a", in_range)
    yield fast("java/util/Objects", f"requireNonNull({OBJECT}){OBJECT}", "a", "a != 0")
    string, length = "java/lang/String", "string_length_of(t, a)"
    yield fast(string, "checkIndex(II)V", "0", in_range)
    yield fast(string, "length()I", length, "1", static=False)
    yield fast(string, "coder()B", "string_coder_of(t, a)", "1", static=False)
    yield fast(string, "isLatin1()Z", "!string_coder_of(t, a)", "1", static=False)
    yield fast(string, "charAt(I)C", "string_unit_of(t, a, b)", f"(u32)b < (u32){length}", False)
    # Callers inside java.lang check the index themselves.
    unit = "RAW(u16, a, ARRAY_DATA + 2 * (i64)b)"
    yield Intrinsic("java/lang/StringUTF16", "getChar([BI)C", unit)
    yield Intrinsic("java/lang/StringUTF16", "putChar([BII)V", f"{unit} = c")
    yield Intrinsic("java/lang/StringLatin1", "equals([B[B)Z", "same_bytes(t, a, b)")
    yield Intrinsic(string, f"equals({OBJECT})Z", "equals_string(t, a, b)", "1", static=False)


INTRINSICS = [*_math(), *_bits(), *_unsafe(), *_runtime(), *_checks_and_strings(), *routine_rows()]
