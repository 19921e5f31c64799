"""Translates the steps that touch objects, arrays and static fields."""

from pyjvm.jit import operations as ops
from pyjvm.jit.frontend.builder import Path
from pyjvm.jit.frontend.register_code import Step
from pyjvm.jit.frontend.scope import Scope
from pyjvm.jit.ir import FALSE, NULL, TRUE, Node, integer, linked
from pyjvm.jit.knowledge import ARRAY_LENGTH
from pyjvm.jit.operations import OPS
from pyjvm.jit.request import ROOT
from pyjvm.opcodes.model import Fault, Link
from pyjvm.tiering.protocol import FieldTrait, Limit, Probe

SLOW_SIZE = 0x40000000  # SHAPE_SLOW in heap/layout.pxd
# Closing a shared arena waits only for accesses under way, so each must read its state anew.
SESSION_CHECK = "jdk/internal/foreign/MemorySessionImpl::checkValidStateRaw"
PLACE_MASK = (1 << Limit.TRAIT_SHIFT) - 1


def constant(scope: Scope, probe: Probe, type: str) -> Node:
    """The value that a probe of the current step gives."""
    facts = scope.facts
    if type == "L" and facts.peek(probe, scope.method, scope.index):
        return linked("L", facts.bind(probe, scope.method, scope.index))
    return integer(type, facts.rely(probe, scope.method, scope.index))


def access_field(scope: Scope, path: Path, step: Step, inputs: list[Node]) -> Node:
    """Any of getstatic, putstatic, getfield and putfield."""
    facts, row = scope.facts, step.row
    if facts.peek(Probe.STATIC_VALUE, scope.method, scope.index) is not None:
        return constant(scope, Probe.STATIC_VALUE, row.gives)
    field = facts.rely(Probe.FIELD, scope.method, scope.index)
    is_volatile = field >> Limit.TRAIT_SHIFT & FieldTrait.VOLATILE.value
    if row.link is Link.STATIC:
        place = facts.bind(Probe.OPERAND, scope.method, scope.index)
    else:
        place = field & PLACE_MASK
        scope.require_non_null(path, inputs[0])
    op = OPS[f"{row.name}_volatile" if is_volatile else row.name]
    if op.name == "getfield_I" and facts.name(scope.method) == SESSION_CHECK:
        op = ops.FRESH_INT
    return scope.builder.append(path, Node(op, op.gives, inputs, place, site=scope.site()))


def writes_final_field(scope: Scope) -> bool:
    """Whether the method is a constructor whose results must be published safely (JLS 17.5)."""
    return any(
        step.row.link is Link.FIELD
        and not step.row.gives
        and scope.facts.advice(Probe.FIELD, scope.method, index) >> Limit.TRAIT_SHIFT
        & FieldTrait.FINAL.value
        for index, step in enumerate(scope.code.steps)
    )


def access_element(scope: Scope, path: Path, step: Step, inputs: list[Node]) -> Node:
    """An array load or store."""
    builder, op, array = scope.builder, OPS[step.row.name], inputs[0]
    scope.require_non_null(path, array)
    is_inside = builder.add(path, ops.BELOW, inputs[1], builder.add(path, ARRAY_LENGTH, array))
    scope.require(path, Fault.INDEX, is_inside)
    if op.name == "aastore":
        cls = path.known.exact_class(array)
        if cls is None:
            scope.check(path, ops.STORABLE, array, inputs[2])
        else:
            component = scope.facts.bind_class(Probe.COMPONENT, cls)
            scope.guard(path, _castable(scope, path, inputs[2], component))
    elif op.name == "bastore" and inputs[2] not in (FALSE, TRUE):
        booleans = scope.facts.bind_class(Probe.BOOLEAN_ARRAY, ROOT)
        mask = builder.add(path, ops.BYTE_MASK, array, k=booleans)
        inputs[2] = builder.add(path, OPS["iand"], inputs[2], mask)
    return builder.append(path, Node(op, op.gives, inputs, site=scope.site()))


def _castable(scope: Scope, path: Path, value: Node, cls: int) -> Node:
    """Only java.lang.Object has the depth 0."""
    if scope.facts.peek(Probe.DEPTH, cls) == 0:
        return TRUE
    return scope.builder.add(path, ops.CASTABLE, value, k=cls)


def test_type(scope: Scope, path: Path, step: Step, value: Node) -> Node:
    """A checkcast or an instanceof."""
    if not scope.flow.breadths[scope.index]:
        scope.speculate_unreached(scope.index)
        scope.check(path, ops.IS_NULL, value)
        return FALSE
    cls = scope.facts.bind_class(Probe.OPERAND, scope.method, scope.index)
    if step.row.gives:
        return scope.builder.add(path, ops.INSTANCE_OF, value, k=cls)
    scope.require(path, Fault.CAST, _castable(scope, path, value, cls))
    return NULL


def allocate(scope: Scope, path: Path, step: Step, inputs: list[Node]) -> Node:
    """An instance or an array."""
    cls = scope.facts.bind_class(Probe.OPERAND, scope.method, scope.index)
    if step.row.name == "newarray":
        scope.check(path, OPS["if_icmplt"], inputs[0], FALSE, holds=False)
        op = ops.NEW_ARRAY
    elif inputs:
        op = ops.NEW_MULTI_ARRAY
    else:
        is_slow = scope.facts.advice(Probe.INSTANCE_SIZE, cls) == SLOW_SIZE
        op = ops.NEW_FINALIZED if is_slow else ops.NEW
    return scope.add_throwing(path, op, *inputs, k=cls)
