"""The table of bytecodes for Cython: `from bytecodes cimport BC_IADD, instruction_length`."""

from pyjvm.opcodes.bytecodes import BYTECODES

DECLARATIONS = '''
from pyjvm.classfile.format cimport read_u32
from pyjvm.system.types cimport i32, i64, u8, u32

cdef extern from "bytecodes.h" nogil:
    enum:
{names}
        BYTECODE_COUNT

    ctypedef struct BytecodeInfo:
        char name[16]
        char takes[4]  # of I, J, F, D and L; empty unless the bytecode alone says
        char gives  # or 0
        u8 length  # 0 for the switches and wide

    const BytecodeInfo BYTECODES[]


cdef inline const u8* switch_operands(const u8* code, u32 bci) noexcept nogil:
    """The default offset of a switch, which its other operands follow."""
    return code + ((bci + 4) & ~3U)


cdef inline i64 instruction_length(const u8* code, u32 bci) noexcept nogil:
    """Reads a switch's fixed operands, or wide's opcode: they must be there."""
    cdef const u8* operands = switch_operands(code, bci)
    cdef i64 head = operands - code - bci
    if code[bci] == BC_WIDE:
        return 6 if code[bci + 1] == BC_IINC else 4
    if code[bci] == BC_TABLESWITCH:
        return head + 16 + 4 * (<i64><i32>read_u32(operands + 8) - <i32>read_u32(operands + 4))
    if code[bci] == BC_LOOKUPSWITCH:
        return head + 8 + 8 * <i64><i32>read_u32(operands + 4)
    return BYTECODES[code[bci]].length
'''


def generate() -> dict[str, str]:
    """Return the C table and its Cython declarations."""
    names = [f"BC_{bytecode.name.upper()}" for bytecode in BYTECODES]
    rows = [
        f'    {{"{b.name}", "{b.takes}", {ord(b.gives or chr(0))}, {b.length}}},' for b in BYTECODES
    ]
    header = [
        "#pragma once",
        f"enum {{{', '.join(names)}, BYTECODE_COUNT}};",
        "typedef struct { char name[16], takes[4], gives; unsigned char length; } BytecodeInfo;",
        "static const BytecodeInfo BYTECODES[] = {",
        *rows,
        "};\n",
    ]
    return {
        "bytecodes.h": "\n".join(header),
        "bytecodes.pxd": DECLARATIONS.format(names="\n".join(f"        {n}" for n in names)),
    }
