"""Translates intrinsics. Those that hide loads or checks are taken apart, for passes to see."""

from pyjvm.jit import operations as ops
from pyjvm.jit.frontend.builder import Path
from pyjvm.jit.frontend.scope import Scope
from pyjvm.jit.ir import FALSE, NULL, Node
from pyjvm.jit.knowledge import ARRAY_LENGTH
from pyjvm.jit.operations import OPS, Op
from pyjvm.jit.request import ROOT
from pyjvm.opcodes.intrinsics import INTRINSICS
from pyjvm.opcodes.model import Operation
from pyjvm.tiering.protocol import Probe

MARK_SCOPED = 0x100  # as in classfile/format.pxd
PREFERS_BYTECODE = {row.operation.name for row in INTRINSICS if row.prefer_bytecode}
_SELF_CHECKING = ("System_arraycopy_", "Class_cast_")


def _string_method(scope: Scope, path: Path, name: str, inputs: list[Node]) -> Node:
    def load(op: str, field: int) -> Node:
        place = scope.facts.advice(Probe.STRING_FIELD, ROOT, field)
        return add(path, OPS[op], inputs[0], k=place)

    add = scope.builder.add
    coder = load("getfield_B", 1)
    if name == "coder":
        return coder
    if name == "isLatin1":
        return add(path, OPS["if_icmpeq"], coder, FALSE)
    value = load("getfield_L", 0)
    length = add(path, OPS["ishr"], add(path, ARRAY_LENGTH, value), coder)
    if name == "length":
        return length
    scope.check(path, ops.BELOW, inputs[1], length)
    return add(path, ops.STRING_UNIT, value, coder, inputs[1])


def fast_path_test(row: Operation) -> Op | None:
    """What must hold for the row to stand in for a call, unless its translation sees to that."""
    is_checked = row.name in PREFERS_BYTECODE or row.name.startswith(_SELF_CHECKING)
    return None if is_checked else OPS.get(f"can_{row.name}")


def _accesses_buffer(scope: Scope | None, row: Operation) -> bool:
    """Then Unsafe is given a primitive array or an address, never an object with fields."""
    while scope and not scope.marks & MARK_SCOPED:
        scope = scope.caller
    return scope is not None or "Unaligned" in row.name


def translate_intrinsic(
    scope: Scope, path: Path, method: int, row: Operation, inputs: list[Node]
) -> Node:
    """Its receiver is not null, and any `fast_path_test` has held."""
    match row.name.split("_")[:2]:
        case ["System", "arraycopy"]:
            return scope.add_throwing(path, ops.ARRAY_COPY, *inputs, k=method)
        case ["Objects", "requireNonNull"]:
            scope.require_non_null(path, inputs[0])
            return inputs[0]
        case [_, "checkIndex"]:
            scope.check(path, OPS["if_icmplt"], inputs[1], FALSE, holds=False)
            scope.check(path, ops.BELOW, inputs[0], inputs[1])
            return inputs[0]
        case ["String", "coder" | "isLatin1" | "length" | "charAt" as name]:
            return _string_method(scope, path, name, inputs)
        case ["Unsafe", _]:
            inputs = [NULL, *inputs[1:]]
        case ["Class", "cast"]:
            scope.check(path, OPS[f"can_{row.name}"], *inputs)
            return inputs[1]
    op = OPS[row.name]
    if _accesses_buffer(scope, row):
        op = OPS.get(f"buffer_{row.name}", op)
    return scope.builder.append(path, Node(op, op.gives, inputs, site=scope.site()))
