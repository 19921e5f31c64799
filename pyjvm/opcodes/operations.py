"""What each operation means: the one table behind the loop, the stubs and the JIT.

A row named after a bytecode is that bytecode. Loads, stores, constants and stack shuffles have
no rows: translation to register code turns them into operands and moves.
"""

from collections.abc import Iterator

from pyjvm.opcodes.bytecodes import BYTECODES, CONDITIONS
from pyjvm.opcodes.intrinsics import INTRINSICS
from pyjvm.opcodes.model import C_TYPES, Fault, Guard, Kind, Link, Operation, non_null

# For each type of field or element: how memory holds it, and its type in a slot.
STORAGE = {
    "Z": ("u8", "I"),
    "B": ("i8", "I"),
    "C": ("u16", "I"),
    "S": ("i16", "I"),
    "I": ("i32", "I"),
    "J": ("i64", "J"),
    "F": ("float", "F"),
    "D": ("double", "D"),
    "L": ("u32", "L"),
}
COMPARISONS = dict(zip(CONDITIONS, ("==", "!=", "<", ">=", ">", "<="), strict=True))
IN_BOUNDS = (non_null(), Guard("(u32)b < (u32)LENGTH(a)", Fault.INDEX))
TICK = Guard("--t->budget >= 0", Fault.TICK)
RECEIVER = "a->class_id"

_EFFECTS = {bytecode.name: bytecode for bytecode in BYTECODES}


def _row(name: str, value: str, *guards: Guard, commutes: bool = False) -> Operation:
    bytecode = _EFFECTS[name]
    return Operation(name, bytecode.takes, bytecode.gives, value, guards, commutes=commutes)


def _integer_arithmetic(p: str, unsigned: str, shift_mask: int) -> Iterator[Operation]:
    for name, operator in {"add": "+", "mul": "*", "and": "&", "or": "|", "xor": "^"}.items():
        yield _row(p + name, f"a {operator} b", commutes=True)
    yield _row(f"{p}sub", "a - b")
    yield _row(f"{p}neg", "-a")
    # JVMS 6.5: MIN_VALUE / -1 wraps in Java but traps on x86.
    yield _row(f"{p}div", "b == -1 ? -a : a / b", Guard("b != 0", Fault.DIVISION))
    yield _row(f"{p}rem", "b == -1 ? 0 : a % b", Guard("b != 0", Fault.DIVISION))
    yield _row(f"{p}shl", f"({unsigned})a << (b & {shift_mask})")
    yield _row(f"{p}shr", f"a >> (b & {shift_mask})")
    yield _row(f"{p}ushr", f"({unsigned})a >> (b & {shift_mask})")


def _float_arithmetic(p: str, c_type: str) -> Iterator[Operation]:
    for name, operator in {"add": "+", "sub": "-", "mul": "*", "div": "/"}.items():
        yield _row(p + name, f"a {operator} b", commutes=name in ("add", "mul"))
    yield _row(f"{p}rem", "LIBRARY(fmod)(a, b)")
    yield _row(f"{p}neg", f"negate_{c_type}(a)")
    yield _row(f"{p}cmpl", "a > b ? 1 : a == b ? 0 : -1")
    yield _row(f"{p}cmpg", "a < b ? -1 : a == b ? 0 : 1")
    yield _row(f"{p}2i", "saturate_to_int(a)")
    yield _row(f"{p}2l", "saturate_to_long(a)")


def _conversions() -> Iterator[Operation]:
    for name in ("i2l", "i2f", "i2d", "l2i", "l2f", "l2d", "f2d", "d2f"):
        yield _row(name, f"({C_TYPES[_EFFECTS[name].gives]})a")
    for code in "BCS":
        yield _row(f"i2{code.lower()}", f"({STORAGE[code][0]})a")
    yield _row("lcmp", "(a > b) - (a < b)")


def _branches() -> Iterator[Operation]:
    """A comparison and the branch after it are one operation, in the order of CONDITIONS."""

    def branch(name: str, takes: str, condition: str) -> Operation:
        return Operation(name, takes * 2, "", condition, kind=Kind.BRANCH)

    for prefix, takes in {"icmp": "I", "lcmp": "J", "acmp": "L"}.items():
        for name in CONDITIONS[: 2 if takes == "L" else None]:
            yield branch(f"if_{prefix}{name}", takes, f"a {COMPARISONS[name]} b")
    # A NaN compares as less for cmpl and as greater for cmpg.
    with_nan = {
        "l": {"lt": "!(a >= b)", "le": "!(a > b)"},
        "g": {"ge": "!(a < b)", "gt": "!(a <= b)"},
    }
    for takes in "FD":
        for nan, exceptions in with_nan.items():
            for name, operator in COMPARISONS.items():
                condition = exceptions.get(name, f"a {operator} b")
                yield branch(f"if_{takes.lower()}cmp{nan}{name}", takes, condition)


def _control() -> Iterator[Operation]:
    # A method's first operation. Its `k` is the Code; the tier supplies `fp`.
    room = Guard("has_room(t, fp, n)", Fault.STACK_OVERFLOW)
    yield Operation("enter", "", "", "0", (room,), attempt=TICK)
    yield Operation("goto", "", "", "1", kind=Kind.BRANCH)
    # The only way back to earlier code, so that every cycle counts and polls.
    yield Operation("loop", "", "", "1", kind=Kind.BRANCH, attempt=TICK)
    yield Operation("tableswitch", "I", "", "table_switch(k, a)", kind=Kind.SWITCH)
    yield Operation("lookupswitch", "I", "", "lookup_switch(k, a)", kind=Kind.SWITCH)
    yield Operation("athrow", "L", "", "0", (non_null(),), attempt=Guard("0", Fault.THROW))
    yield Operation("return", "", "", "0", kind=Kind.RETURN)
    for code in C_TYPES:
        yield Operation(f"return_{code}", code, "", "a", kind=Kind.RETURN)
    for code in C_TYPES:
        yield Operation(f"move_{code}", code, code, "a")
    for code in C_TYPES:
        yield Operation(f"ldc_{code}", "", code, f"from_bits_{code}(k)", link=Link.CONSTANT)


def _load(code: str, place: str, volatile: bool = False) -> str:
    value = f"LOAD_VOLATILE({place})" if volatile else place
    return f"DECODE({value})" if code == "L" else value


def _store(code: str, place: str, value: str, volatile: bool = False) -> str:
    value = {"L": f"compress({value})", "Z": f"{value} & 1"}.get(code, value)
    store = f"STORE_VOLATILE({place}, {value})" if volatile else f"{place} = {value}"
    return f"{store}, mark_card(&t->mutator, &{place})" if code == "L" else store


def _arrays() -> Iterator[Operation]:
    yield _row("arraylength", "LENGTH(a)", non_null())
    storable = Guard(
        "UNLIKELY(!c) || is_subtype(class_of(c), class_of(a)->component)", Fault.ARRAY_STORE
    )
    for prefix, code in zip("ilfdabcs", "IJFDLBCS", strict=True):
        place = f"ELEMENT({STORAGE[code][0]}, a, b)"
        yield _row(f"{prefix}aload", _load(code, place), *IN_BOUNDS)
        store = _store(code, place, "narrow_for(a, c)" if code == "B" else "c")
        yield _row(f"{prefix}astore", store, *IN_BOUNDS, *([storable] if code == "L" else []))


def _fields(volatile: bool) -> Iterator[Operation]:
    """In the order of the bytecodes, and within each in that of STORAGE."""
    suffix = "_volatile" if volatile else ""
    for bytecode in ("getstatic", "putstatic", "getfield", "putfield"):
        for code, (memory, slot) in STORAGE.items():
            if bytecode.endswith("static"):
                place, holder, link = f"STATIC({memory}, k)", "", Link.STATIC
            else:
                place, holder, link = f"FIELD({memory}, a, k)", "L", Link.FIELD
            if bytecode.startswith("get"):
                takes, gives, value = holder, slot, _load(code, place, volatile)
            else:
                stored = "b" if holder else "a"
                takes, gives, value = holder + slot, "", _store(code, place, stored, volatile)
            guards = (non_null(),) if holder else ()
            yield Operation(f"{bytecode}_{code}{suffix}", takes, gives, value, guards, link=link)


def _objects() -> Iterator[Operation]:
    fits = Guard("buffer_fits(&t->mutator, CLASS(k)->shape.fast_size)", Fault.NEW)
    made = "bump_instance(&t->mutator, compress(CLASS(k)), CLASS(k)->shape.fast_size)"
    yield Operation("new", "", "L", made, attempt=fits, link=Link.NEW)
    yield Operation(
        "newarray",
        "I",
        "L",
        "bump_array(&t->mutator, compress(CLASS(k)), CLASS(k)->shape.element_shift, a)",
        (Guard("a >= 0", Fault.NEGATIVE_SIZE),),
        attempt=Guard("array_fits(&t->mutator, CLASS(k)->shape.element_shift, a)", Fault.NEW_ARRAY),
        link=Link.ARRAY_CLASS,
    )
    # Its `n` lengths are where a call's arguments would be, from the slot `a` on.
    never = Guard("0", Fault.NEW_MULTI_ARRAY)
    yield Operation("multianewarray", "", "L", "0", attempt=never, link=Link.CLASS)
    subtype = "is_subtype(class_of(a), CLASS(k))"
    castable = Guard(f"UNLIKELY(!a) || {subtype}", Fault.CAST)
    yield Operation("checkcast", "L", "", "0", (castable,), link=Link.CLASS)
    yield Operation("instanceof", "L", "I", f"LIKELY(a) && {subtype}", link=Link.CLASS)
    for name, attempt, fault in (("enter", "lock", Fault.LOCK), ("exit", "unlock", Fault.UNLOCK)):
        fast = Guard(f"try_{attempt}(t, a)", fault)
        yield Operation(f"monitor{name}", "L", "", "0", (non_null(),), attempt=fast)
    # Any invoke bytecode, with `n` arguments. Linking turns it into a call or a shortcut.
    yield Operation("invoke", "", "", "0", link=Link.METHOD)


def _calls() -> Iterator[Operation]:
    """Linked calls. Their input is the first argument, if it is a receiver."""

    def call(
        name: str, takes: str, target: str, *guards: Guard, looks_up: bool = False
    ) -> Operation:
        checks = (non_null(), *guards) if takes else guards
        attempt = Guard("1", Fault.UNKNOWN_RECEIVER) if looks_up else None
        return Operation(f"call_{name}", takes, "", target, checks, Kind.CALL, attempt)

    unique = Guard("!load_acquire(&METHOD(n)->overridden)", Fault.OVERRIDDEN)
    yield call("static", "", "(Method *)k")
    yield call("direct", "L", "METHOD(n)")
    yield call("unique", "L", "METHOD(n)", unique)
    yield call("profiled", "L", f"profiled_target((CallProfile *)k, {RECEIVER})", looks_up=True)
    yield call("megamorphic", "L", f"dispatch_lookup(METHOD(n), {RECEIVER})", looks_up=True)
    # For these, `n` is the offset in the frame of the appendix or of the last argument.
    yield call("linked", "", "append((LinkedCall *)k, ARGUMENT(n))")
    yield call("linked_receiver", "L", "append((LinkedCall *)k, ARGUMENT(n))")
    member = "(Method *)hidden_word(ARGUMENT(n)->p)"
    yield call("basic", "L", "handle_target(t, a)")
    yield call("to_static", "", member)
    entry = "RAW(i64, ARGUMENT(n)->p, t->vm->known.native_entry)"
    yield call("to_native", "", f"(Method *){entry}")
    yield call("to_special", "L", member)
    yield call("to_virtual", "L", f"dispatch_lookup({member}, {RECEIVER})", looks_up=True)
    # Methods that do nothing, or only return a field.
    yield Operation("call_empty", "L", "", "0", (non_null(), unique), Kind.SHORTCUT)
    for code, (memory, slot) in STORAGE.items():
        value = _load(code, f"FIELD({memory}, a, METHOD(n)->getter_offset)")
        yield Operation(
            f"call_getter_{code}", "L", slot, value, (non_null(), unique), Kind.SHORTCUT
        )


# What translation produces. An operation's number is its place in OPERATIONS.
PORTABLE = [
    *_control(),
    *_integer_arithmetic("i", "u32", 31),
    *_integer_arithmetic("l", "u64", 63),
    *_float_arithmetic("f", "float"),
    *_float_arithmetic("d", "double"),
    *_conversions(),
    *_branches(),
    *_arrays(),
    *_objects(),
    *_fields(volatile=False),
]
OPERATIONS = [
    *PORTABLE,
    *_fields(volatile=True),
    *_calls(),
    *(intrinsic.operation for intrinsic in INTRINSICS),
]
BY_NAME = {operation.name: operation for operation in OPERATIONS}
