"""Java's names and descriptors as text."""

from keyword import iskeyword

ACC_PUBLIC = 0x1
ACC_PROTECTED = 0x4
ACC_STATIC = 0x8
ACC_FINAL = 0x10
ACC_VARARGS = ACC_TRANSIENT = 0x80
ACC_NATIVE = 0x100
ACC_INTERFACE = 0x200
ACC_ABSTRACT = 0x400
ACC_SYNTHETIC = 0x1000

PRIMITIVE_NAMES = {
    "Z": "boolean",
    "B": "byte",
    "C": "char",
    "S": "short",
    "I": "int",
    "J": "long",
    "F": "float",
    "D": "double",
    "V": "void",
}
PRIMITIVE_CODES = {name: code for code, name in PRIMITIVE_NAMES.items()}
CONSTRUCTOR = "<init>"
_MODIFIERS = {ACC_PROTECTED: "protected ", ACC_STATIC: "static "}


def encode_text(text: str) -> bytes:
    """Modified UTF-8 (JVMS 4.4.7)."""
    if not text.isascii():
        units = memoryview(text.encode("utf-16-le", "surrogatepass")).cast("H")
        text = "".join(map(chr, units))
    return text.encode("utf-8", "surrogatepass").replace(b"\0", b"\xc0\x80")


def decode_text(data: bytes) -> str:
    units = data.replace(b"\xc0\x80", b"\0").decode("utf-8", "surrogatepass")
    return units.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")


def python_name(name: str) -> str:
    """The attribute for a member: `in` becomes `in_`."""
    return f"{name}_" if iskeyword(name) else name


def type_name(descriptor: str) -> str:
    """A field descriptor as source code has it."""
    element = descriptor.lstrip("[")
    name = PRIMITIVE_NAMES.get(element) or element[1:-1].replace("/", ".")
    return name + "[]" * (len(descriptor) - len(element))


def source_name(internal_name: str) -> str:
    return type_name(internal_name) if internal_name[0] == "[" else internal_name.replace("/", ".")


def _end_of_type(descriptor: str, start: int) -> int:
    while descriptor[start] == "[":
        start += 1
    return (descriptor.index(";", start) if descriptor[start] == "L" else start) + 1


def parameter_descriptors(descriptor: str) -> list[str]:
    parameters, start = [], 1
    while descriptor[start] != ")":
        end = _end_of_type(descriptor, start)
        parameters.append(descriptor[start:end])
        start = end
    return parameters


def result_descriptor(descriptor: str) -> str:
    return descriptor[sum(map(len, parameter_descriptors(descriptor))) + len("()") :]


def _modifiers(access: int) -> str:
    return "".join(word for flag, word in _MODIFIERS.items() if access & flag)


def describe_method(owner: str, name: str, descriptor: str, access: int) -> str:
    parameters = ", ".join(map(type_name, parameter_descriptors(descriptor)))
    if access & ACC_VARARGS:
        parameters = parameters.removesuffix("[]") + "..."
    head = owner if name == CONSTRUCTOR else f"{type_name(result_descriptor(descriptor))} {name}"
    return f"{_modifiers(access)}{head}({parameters})"


def describe_field(name: str, descriptor: str, access: int) -> str:
    final = "final " if access & ACC_FINAL else ""
    return f"{_modifiers(access)}{final}{type_name(descriptor)} {name}"
