"""A listing of verified bytecode (JVMS 6.5)."""

import struct
from collections.abc import Iterator

from pyjvm.opcodes.bytecodes import BYTECODES
from pyjvm.tools.explain.constants import Constants

# By the operand of newarray.
ELEMENT_TYPES = dict(
    enumerate(["boolean", "char", "float", "double", "byte", "short", "int", "long"], start=4)
)
_BRANCHES = ("if", "goto", "jsr")
_NUMBERS = {"bipush": ">b", "sipush": ">h", "iinc": ">Bb"}
_ALIGNMENT = 4


def _switch(code: bytes, bci: int, is_table: bool) -> tuple[str, int]:
    start = bci + _ALIGNMENT - bci % _ALIGNMENT
    head = struct.Struct(">iii" if is_table else ">ii")
    default, *bounds = head.unpack_from(code, start)
    words = struct.Struct(f">{bounds[1] - bounds[0] + 1 if is_table else 2 * bounds[0]}i")
    table = words.unpack_from(code, start + head.size)
    cases = enumerate(table, bounds[0]) if is_table else zip(table[::2], table[1::2], strict=True)
    targets = (f"{key}: {bci + distance}" for key, distance in [*cases, ("default", default)])
    return ", ".join(targets), start + head.size + words.size


def _wide(code: bytes, bci: int) -> tuple[str, int]:
    name = BYTECODES[code[bci + 1]].name
    whole = struct.Struct(">xxHh" if name == "iinc" else ">xxH")
    return f"{name} {', '.join(map(str, whole.unpack_from(code, bci)))}", bci + whole.size


def _operands(name: str, operands: bytes, bci: int, constants: Constants) -> str:
    if name.startswith(_BRANCHES):
        return str(bci + int.from_bytes(operands, signed=True))
    if name in _NUMBERS:
        return ", ".join(map(str, struct.unpack(_NUMBERS[name], operands)))
    if name == "newarray":
        return ELEMENT_TYPES[operands[0]]
    if name == "multianewarray":
        return f"{constants[int.from_bytes(operands[:2])]}, {operands[2]}"
    if name == "ldc" or len(operands) > 1:
        return constants[int.from_bytes(operands[:2])]
    return "".join(map(str, operands))


def bytecode_lines(code: bytes, constants: Constants) -> Iterator[str]:
    """A line for each instruction."""
    bci = 0
    while bci < len(code):
        name, end = BYTECODES[code[bci]].name, bci + BYTECODES[code[bci]].length
        if name == "wide":
            operands, end = _wide(code, bci)
        elif name.endswith("switch"):
            operands, end = _switch(code, bci, name == "tableswitch")
        else:
            operands = _operands(name, code[bci + 1 : end], bci, constants)
        yield f"{bci:5}  {name} {operands}".rstrip()
        bci = end
