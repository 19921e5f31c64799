"""The operation table for C and Cython.

operations.h has two inline functions for each row: `can_NAME` checks its guards and makes its
attempt, and `do_NAME` gives its value. The loop and the stubs only fetch operands and call them.
"""

from collections.abc import Iterator

from pyjvm.opcodes.bytecodes import BYTECODES
from pyjvm.opcodes.intrinsics import INTRINSICS
from pyjvm.opcodes.model import C_TYPES, INPUT_NAMES, Fault, Kind, Link, Operation
from pyjvm.opcodes.operations import BY_NAME, OPERATIONS
from pyjvm.opcodes.variants import MODES, Variant

INFO_FIELDS = [
    "char takes[9]",
    "char gives",
    "u8 kind",
    "u8 link",
    "u8 commutes",
    "u8 takes_constant",
]
INTRINSIC_FIELDS = ["const char* name", "const char* descriptor", "const char* owner", "int op"]
DECLARATIONS = """
from pyjvm.heap.layout cimport Value
from pyjvm.runtime.model cimport Instruction, NativeBody, Thread
from pyjvm.system.types cimport u8, u16

cdef extern from "operation_table.h" nogil:
    enum:
{constants}

    ctypedef struct OperationInfo:
{info_fields}

    # Sorted by name.
    ctypedef struct IntrinsicInfo:
{intrinsic_fields}
        NativeBody body  # if it replaces the method altogether

    const OperationInfo OPERATIONS[]
    const IntrinsicInfo INTRINSICS[]
    # The operation that a bytecode is, or 0 if there is none.
    const u8 OPERATION_OF_BYTECODE[]
    # Why a linked instruction took its slow path: FAULT_NONE if it would not do so again.
    int fault_of(Thread* t, Value* fp, const Instruction* pc, u16 op)
"""


def has_checks(operation: Operation) -> bool:
    """Whether the operation has a `can_` function."""
    return bool(operation.guards or operation.attempt)


def result_type(operation: Operation) -> str:
    """The C type of its `do_` function."""
    match operation.kind:
        case Kind.CALL:
            return "Method *"
        case Kind.BRANCH | Kind.SWITCH:
            return "i32"
        case Kind.RETURN:
            return C_TYPES.get(operation.takes, "void")
    return C_TYPES.get(operation.gives, "void")


def parameters(operation: Operation) -> str:
    """The parameters of both of its functions."""
    inputs = (
        f", {C_TYPES[t]} {name}" for t, name in zip(operation.takes, INPUT_NAMES, strict=False)
    )
    return f"Thread *t, Value *fp, i64 k, u32 n{''.join(inputs)}"


def _functions(operation: Operation) -> Iterator[str]:
    if has_checks(operation):
        checks = [*operation.guards, *([operation.attempt] if operation.attempt else [])]
        condition = " && ".join(f"LIKELY({check.condition})" for check in checks)
        yield f"INLINE int can_{operation.name}({parameters(operation)}) {{ return {condition}; }}"
    result = result_type(operation)
    body = f"(void)({operation.value})" if result == "void" else f"return {operation.value}"
    yield f"INLINE {result} do_{operation.name}({parameters(operation)}) {{ {body}; }}"


def _fault_case(operation: Operation) -> Iterator[str]:
    """Guards are pure, so they can be tried again. If they all hold, the attempt failed."""
    yield f"case OP_{operation.name}: {{"
    for name, operand in zip(INPUT_NAMES, Variant(operation, 0).inputs, strict=False):
        bits = f"ARGUMENT(pc->{operand.field} + {operand.distance})->bits"
        if operation.takes_constant and name == INPUT_NAMES[len(operation.takes) - 1]:
            bits = f"pc->mode & MODE_CONSTANT ? k : {bits}"
        yield f"    {C_TYPES[operand.type]} {name} = from_bits_{operand.type}({bits});"
    for guard in operation.guards:
        yield f"    if (!({guard.condition})) return FAULT_{guard.fault.name};"
    yield f"    return FAULT_{operation.attempt.fault.name if operation.attempt else 'NONE'};\n}}"


def _body(operation: Operation) -> str:
    inputs = "".join(f", from_bits_{t}(fp[{i}].bits)" for i, t in enumerate(operation.takes))
    call = f"do_{operation.name}(t, fp, 0, 0{inputs})"
    result = f"to_bits_{operation.gives}({call})" if operation.gives else f"{call}, 0"
    return (
        f"static u64 body_{operation.name}(Thread *t, Value *fp, Method *m) {{ return {result}; }}"
    )


def _tables() -> Iterator[str]:
    yield '#include "operation_table.h"\n#include "operations.h"\n#include "register_code.gen.h"'
    yield "const OperationInfo OPERATIONS[] = {"
    for row in OPERATIONS:
        types = f'"{row.takes}", {ord(row.gives or chr(0))}'
        flags = f"{row.commutes:d}, {row.takes_constant:d}"
        yield f"    {{{types}, KIND_{row.kind.name}, LINK_{row.link.name}, {flags}}},"
    numbers = (f"OP_{b.name}" if b.name in BY_NAME else "0" for b in BYTECODES)
    yield f"}};\nconst u8 OPERATION_OF_BYTECODE[] = {{{', '.join(numbers)}}};"
    yield from (_body(intrinsic.operation) for intrinsic in INTRINSICS if not intrinsic.condition)
    yield "const IntrinsicInfo INTRINSICS[] = {"
    for intrinsic in sorted(INTRINSICS, key=lambda intrinsic: intrinsic.signature):
        name, descriptor = intrinsic.signature.split("(")
        label = intrinsic.operation.name
        body = "0" if intrinsic.condition else f"body_{label}"
        yield f'    {{"{name}", "({descriptor}", "{intrinsic.owner}", OP_{label}, {body}}},'
    yield "};\nint fault_of(Thread *t, Value *fp, const Instruction *pc, u16 op) {"
    yield "i64 k = pc->k;\nu32 n = pc->b;\nswitch (op) {"
    for operation in filter(has_checks, OPERATIONS):
        yield from _fault_case(operation)
    yield "}\nreturn FAULT_NONE;\n}\n"


def generate() -> dict[str, str]:
    """Return the inline functions, the tables, and their declarations."""
    constants = {f"OP_{operation.name}": i for i, operation in enumerate(OPERATIONS)}
    for enum in (Kind, Link, Fault):
        constants |= {f"{enum.__name__.upper()}_{member.name}": member.value for member in enum}
    constants |= {"INTRINSIC_COUNT": len(INTRINSICS), "MODES": MODES}
    constants["OPERATION_COUNT"] = len(OPERATIONS)
    header = [
        '#pragma once\n#include "model.gen.h"',
        f"enum {{{', '.join(f'{name} = {value}' for name, value in constants.items())}}};",
        f"typedef struct {{ {'; '.join(INFO_FIELDS)}; }} OperationInfo;",
        f"typedef struct {{ {'; '.join(INTRINSIC_FIELDS)}; NativeBody body; }} IntrinsicInfo;",
        "extern const OperationInfo OPERATIONS[];\nextern const IntrinsicInfo INTRINSICS[];",
        "extern const u8 OPERATION_OF_BYTECODE[];",
        "int fault_of(Thread *t, Value *fp, const Instruction *pc, u16 op);\n",
    ]
    blocks = {
        "constants": constants,
        "info_fields": INFO_FIELDS,
        "intrinsic_fields": INTRINSIC_FIELDS,
    }
    functions = (line for operation in OPERATIONS for line in _functions(operation))
    return {
        "operations.h": "\n".join(['#pragma once\n#include "semantics.h"', *functions, ""]),
        "operation_table.h": "\n".join(header),
        "operation_table.c": "\n".join(_tables()),
        "operation_table.pxd": DECLARATIONS.format_map(
            {key: "\n".join(f"        {line}" for line in lines) for key, lines in blocks.items()}
        ),
    }
