"""Reads the signatures of the natives in pyjvm/jdk, and writes the C that native code calls.

A function's first parameter says what it needs:

    Thread* thread   C passes a JNIEnv*. It runs in the VM state.
    Thread* native   C passes a JNIEnv*. It stays in the native state, and gives no reference.
    Thread* caller   C passes nothing. It runs in the VM state, on the calling thread.
    anything else    It stays in the native state.
"""

import re
from dataclasses import dataclass

from builder.paths import PACKAGE

DEFINITION = re.compile(r"^cdef public ([^(\n]*?)\s*\b(\w+)\((.*?)\)\s*noexcept", re.M | re.S)
CONTEXTS = ("thread", "native", "caller")


@dataclass(frozen=True)
class Type:
    """How one type is spelt inside the VM and by native code, and its member of a Value."""

    inner: str
    outer: str
    member: str


REFERENCE = Type("Object *", "void *", "p")
POINTER = Type("void *", "void *", "p")
BOOLEAN = Type("int", "u8", "i")
VOID = Type("void", "void", "")
ELLIPSIS = Type("...", "...", "")
TYPES = {
    "Object*": REFERENCE,
    "bint": BOOLEAN,
    "void": VOID,
    "float": Type("float", "float", "f"),
    "double": Type("double", "double", "d"),
    **{name: Type(name, name, "i") for name in ("i8", "u8", "i16", "u16", "i32", "u32", "int")},
    **{name: Type(name, name, "l") for name in ("i64", "u64", "long")},
    "size_t": Type("u64", "u64", "l"),
}


@dataclass(frozen=True)
class Signature:
    """A `cdef public` function. Its context, one of CONTEXTS or empty, is not a parameter."""

    name: str
    result: Type
    context: str
    parameters: tuple[Type, ...]

    def prototype(self, declarator: str = "") -> str:
        """Declare the function itself, or something else of its type."""
        types = ["Thread *"] * bool(self.context) + [type_.inner for type_ in self.parameters]
        return f"{self.result.inner} {declarator or self.name}({', '.join(types) or 'void'});"


def _type(text: str) -> Type:
    return TYPES.get(re.sub(r"\bconst\b|\s", "", text), POINTER)


def parse(source: str) -> list[Signature]:
    """Find the public functions in the text of a .pyx file."""
    signatures = []
    for result, name, listed in DEFINITION.findall(source):
        words = [word.strip() for word in re.sub(r"#.*", "", listed).split(",") if word.strip()]
        context = next((c for c in CONTEXTS if words[:1] == [f"Thread* {c}"]), "")
        parameters = tuple(
            ELLIPSIS if word == "..." else _type(re.sub(r"\w+$", "", word))
            for word in words[bool(context) :]
        )
        signatures.append(Signature(name, _type(result), context, parameters))
    return signatures


def natives(*prefixes: str) -> dict[str, Signature]:
    """Return the public functions of pyjvm/jdk whose names start with one of the prefixes."""
    return {
        signature.name: signature
        for path in sorted((PACKAGE / "jdk").rglob("*.pyx"))
        for signature in parse(path.read_text())
        if signature.name.startswith(prefixes)
    }


def _inward(type_: Type, value: str) -> str:
    """Convert a value that native code gave."""
    if type_ is REFERENCE:
        return f"resolve_handle({value})"
    return f"{value} != 0" if type_ is BOOLEAN else value


def entry(name: str, result: Type, context: str, parameters: list[str], call: str) -> str:
    """Define a C function for native code that evaluates `call`, which may use `thread`."""
    lines = []
    if context == "caller":
        lines.append("Thread *thread = calling_thread();")
    elif context:
        parameters = ["void *env", *parameters]
        lines.append("Thread *thread = thread_of_environment(env);")
    enters = context in {"thread", "caller"}
    if enters:
        lines.append("Object *earlier = enter_from_native(thread);")
    if result is REFERENCE:
        call = f"new_local(thread, {call})"
    elif result is BOOLEAN:
        call = f"{call} != 0"
    lines.append(f"{call};" if result is VOID else f"{result.outer} result = {call};")
    if enters:
        lines.append("return_to_native(thread, earlier);")
    if result is not VOID:
        lines.append("return result;")
    body = "".join(f"    {line}\n" for line in lines)
    return f"static {result.outer} {name}({', '.join(parameters) or 'void'}) {{\n{body}}}"


def exported(signature: Signature) -> str:
    """Define `export_NAME`, the function as native code sees it."""
    parameters = [f"{type_.outer} a{i}" for i, type_ in enumerate(signature.parameters)]
    arguments = ["thread"] * bool(signature.context)
    arguments += [_inward(type_, f"a{i}") for i, type_ in enumerate(signature.parameters)]
    call = f"{signature.name}({', '.join(arguments)})"
    return entry(f"export_{signature.name}", signature.result, signature.context, parameters, call)
