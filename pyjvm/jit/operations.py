"""The IR's operations: the rows of pyjvm.opcodes, and a few that only compiled code needs.

Each has a C template, in which {0}, {1} and so on are its inputs and {k} is its number. `LINK`
is the unit's link table. Guards are nodes of their own, so no template checks anything.
"""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto

from pyjvm.opcodes.intrinsics import INTRINSICS, UNSAFE
from pyjvm.opcodes.model import INPUT_NAMES, Intrinsic, Kind, Link, Operation
from pyjvm.opcodes.operations import BY_NAME, PORTABLE

STORAGE_SIZES = {"Z": 1, "B": 1, "C": 2, "S": 2, "I": 4, "F": 4, "L": 4, "J": 8, "D": 8}


class Effect(Enum):
    """How freely a node may move, or go."""

    CONSTANT = auto()  # in no block
    PURE = auto()
    DERIVED = auto()  # pure, but valid only after the checks on its inputs
    LOAD = auto()
    READ = auto()  # stays where it is, unless it is unused
    ALLOCATE = auto()
    INITIALIZE = auto()  # fills in its first input, which nobody else has seen yet
    CHECK = auto()  # must stay, but changes nothing that Java can see
    STORE = auto()
    BARRIER = auto()  # may read and write anything
    TERMINATOR = auto()


@dataclass(frozen=True, eq=False, slots=True)
class Op:
    """One operation. A load or a store reaches only places of its `family` and `storage`."""

    name: str
    gives: str
    template: str
    effect: Effect
    is_condition: bool = False  # written out wherever it is used
    throws: bool = False  # may also collect
    family: str = ""
    storage: str = ""
    writes_only_arrays: bool = False  # although it is a barrier


OPS: dict[str, Op] = {}


def _define(op: Op) -> Op:
    OPS[op.name] = op
    return op


def template_of(expression: str) -> str:
    """A row's C expression as a template."""
    escaped = expression.replace("{", "{{").replace("}", "}}")
    # The C compiler knows these, and their results are exact.
    escaped = re.sub(r"LIBRARY\((floor|ceil|rint|fmaf?)\)", r"__builtin_\1", escaped)
    escaped = re.sub(r"\bk\b", "{k}", escaped)
    return re.sub(r"\b[a-h]\b", lambda name: f"{{{INPUT_NAMES.index(name[0])}}}", escaped)


def _define_access(row: Operation, family: str, storage: str) -> None:
    template = template_of(row.value)
    if family == "static":
        template = template.replace("{k}", "LINK[{k}]")
    # A separate byte_mask can leave a loop.
    template = template.replace("narrow_for({0}, {2})", "{2}")
    effect = Effect.LOAD if row.gives else Effect.STORE
    if row.name.endswith("volatile"):
        effect = Effect.BARRIER
    _define(Op(row.name, row.gives, template, effect, family=family, storage=storage))
    if effect is Effect.STORE and family != "static":
        # A new object is young, so its card needs no mark.
        unmarked = template.partition(", mark_card")[0]
        name = f"initialize_{family}_{storage}"
        _define(Op(name, "", unmarked, Effect.INITIALIZE, family=family, storage=storage))


def _define_rows() -> None:
    for row in BY_NAME.values():
        if row.link in (Link.FIELD, Link.STATIC):
            _define_access(row, row.link.name.lower(), row.name.split("_")[1])
    for row in PORTABLE:
        template = template_of(row.value)
        if row.name[1:] in ("aload", "astore"):
            _define_access(row, "element", "IJFDLBCS"["ilfdabcs".index(row.name[0])])
        elif row.kind is Kind.BRANCH and row.takes:
            _define(Op(row.name, "I", template, Effect.PURE, is_condition=True))
        elif row.kind is Kind.COMPUTE and row.gives and row.link is Link.NONE:
            effect = Effect.DERIVED if row.guards else Effect.PURE
            _define(Op(row.name, row.gives, template, effect))
    for intrinsic in INTRINSICS:
        row = intrinsic.operation
        effect = Effect.BARRIER if intrinsic.writes else _intrinsic_effect(intrinsic.owner, row)
        if effect is Effect.PURE and "ROUTINE" in intrinsic.condition:
            effect = Effect.READ  # It must not move ahead of the branch on its condition.
        op = Op(row.name, row.gives, template_of(row.value), effect)
        _define(replace(op, writes_only_arrays=_writes_only_arrays(intrinsic)))
        if re.fullmatch(r"Unsafe_put[A-Z][a-z]+(Unaligned)?_LLJ[^L]", row.name):
            _define(replace(op, name=f"buffer_{row.name}", writes_only_arrays=True))
        if intrinsic.condition:
            holds = template_of(intrinsic.condition)
            _define(Op(f"can_{row.name}", "I", holds, Effect.DERIVED, is_condition=True))


def _writes_only_arrays(intrinsic: Intrinsic) -> bool:
    """A routine that is given the thread looks into its receiver, and may change its fields."""
    is_routine = intrinsic.writes and "(t, " not in intrinsic.value
    return is_routine or intrinsic.signature.startswith("putChar([B")


def _intrinsic_effect(owner: str, row: Operation) -> Effect:
    if "L" not in row.takes + row.gives and row.gives:
        return Effect.PURE
    if owner in ("java/lang/Object", "java/lang/Class"):
        return Effect.DERIVED
    is_ordered = owner == UNSAFE and not re.fullmatch(
        r"Unsafe_get[A-Z][a-z]+(Unaligned)?_LLJ", row.name
    )
    return Effect.READ if row.gives and not is_ordered else Effect.BARRIER


def _condition(name: str, template: str, effect: Effect = Effect.PURE) -> Op:
    return _define(Op(name, "I", template, effect, is_condition=True))


def _throwing(name: str, gives: str, template: str, effect: Effect = Effect.BARRIER) -> Op:
    """Its template is a statement. {result} is its variable, and {failed} tests for a throw."""
    return _define(Op(name, gives, template, effect, throws=True))


def _special(name: str, effect: Effect) -> Op:
    return _define(Op(name, "", "", effect))


def _shared(op: Op) -> Op:
    template = op.template.replace("mark_card(", "mark_clean_card(")
    return _define(replace(op, name=f"shared_{op.name}", template=template))


_define_rows()
# For each store of a reference, one that leaves a dirty card alone.
SHARED_STORES = {op: _shared(op) for op in list(OPS.values()) if "mark_card(" in op.template}

NUMBER = _special("number", Effect.CONSTANT)
LINKED = _special("linked", Effect.CONSTANT)  # the object, or of type M the method, in slot k
VIRTUAL = _special("virtual", Effect.CONSTANT)  # in a frame state: its kth removed object
PHI = _special("phi", Effect.READ)
PARAMETER = _special("parameter", Effect.READ)  # for OSR, the frame's slot k
GUARD = _special("guard", Effect.CHECK)  # deoptimises unless its condition is k
LOOP_ENTRY = _special("loop_entry", Effect.CHECK)  # holds the state for checks that move here
GOTO = _special("goto", Effect.TERMINATOR)
BRANCH = _special("branch", Effect.TERMINATOR)
SWITCH = _special("switch", Effect.TERMINATOR)  # the default comes first; then its keys follow
RETURN = _special("return", Effect.TERMINATOR)
DEOPTIMIZE = _special("deoptimize", Effect.TERMINATOR)

IS_NULL = _condition("is_null", "!{0}")
BELOW = _condition("below", "(u32){0} < (u32){1}")
# Whether all indexes from the first input to the second are within the third.
SPANS = _condition("spans", "{0} > {1} || ({0} >= 0 && {1} < {2})")
HAS_CLASS = _condition("has_class", "{0}->class_id == (u32)LINK[{k}]", Effect.DERIVED)
INSTANCE_OF = _condition("instance_of", "LIKELY({0}) && IS_A({0}, LINK[{k}], {depth})")
CASTABLE = _condition("castable", "UNLIKELY(!{0}) || LIKELY(IS_A({0}, LINK[{k}], {depth}))")
STORABLE = _condition("storable", "UNLIKELY(!{1}) || is_storable({0}, {1})", Effect.DERIVED)
# An object's class never changes, so once this holds for a receiver it always does.
UNIQUE = _condition("unique", "!IS_OVERRIDDEN(LINK[{k}])")
IS_PENDING = _condition("is_pending", "UNLIKELY(t->pending)", Effect.READ)
IS_UNWINDING = _condition("is_unwinding", "t->unwinding", Effect.READ)
IS_OPEN = _condition("is_open", "IS_OPEN({k})", Effect.READ)  # the gate in slot k
IS_CHOSEN = _condition("is_chosen", "is_chosen(t)", Effect.READ)  # at random

ASSUME_NON_NULL = _define(Op("assume_non_null", "", "", Effect.CHECK))
# What bastore keeps of a value, with boolean[] in slot k.
BYTE_MASK = _define(
    Op("byte_mask", "I", "{0}->class_id == (u32)LINK[{k}] ? 1 : -1", Effect.DERIVED)
)
STRING_UNIT = _define(Op("string_unit", "I", "STRING_UNIT({0}, {1}, {2})", Effect.READ))
HANDLE_TARGET = _define(Op("handle_target", "M", "handle_target(t, {0})", Effect.READ))
MEMBER_TARGET = _define(Op("member_target", "M", "hidden_word({0})", Effect.READ))
DOWNCALL_TARGET = _define(Op("downcall_target", "M", "downcall_target(t, {0})", Effect.READ))
BOXED = _define(Op("boxed", "L", "{0}", Effect.PURE))  # of the class k, and holds its second input
TRY_CLONE = _define(Op("try_clone", "L", "try_clone(t, {0})", Effect.READ))
HEADER_HASH = _define(Op("header_hash", "I", "header_hash({0})", Effect.READ))
PENDING = _define(Op("pending", "L", "t->pending", Effect.READ))
SET_PENDING = _define(Op("set_pending", "", "t->pending = {0}", Effect.BARRIER))
OWNER_MIRROR = _define(Op("owner_mirror", "L", "({0})->owner->shape.mirror", Effect.PURE))
PUBLISH = _define(Op("publish", "", "release_fence()", Effect.INITIALIZE))
KEEP = _define(Op("keep", "", "KEEP({0})", Effect.CHECK))
PREFETCH = _define(Op("prefetch", "", "__builtin_prefetch((void *)((u64){0} + {k}))", Effect.CHECK))
FRESH_INT = _define(replace(OPS["getfield_I"], name="fresh_int", effect=Effect.READ))
STACK_ARRAY = _define(
    Op("stack_array", "L", "STACK_ARRAY({result}_memory, LINK[{k}], {0})", Effect.ALLOCATE)
)

NEW = _throwing("new", "L", "NEW({result}, LINK[{k}], {size}, {site}, {failed})", Effect.ALLOCATE)
NEW_FINALIZED = _throwing("new_finalized", "L", NEW.template)
NEW_ARRAY = _throwing(
    "new_array", "L", "NEW_ARRAY({result}, LINK[{k}], {shift}, {0}, {site}, {failed})",
    Effect.ALLOCATE,
)  # fmt: skip
NEW_MULTI_ARRAY = _throwing(
    "new_multi_array", "L", "NEW_MULTI_ARRAY({result}, LINK[{k}], {site}, {failed}, {all})"
)
POLL = _throwing("poll", "", "POLL({site}, {failed})", Effect.CHECK)
# Where a guess at a receiver has failed: perhaps only because its slot k is still empty.
SEEK_RECEIVER = _throwing("seek_receiver", "", "SEEK_RECEIVER({k}, {site}, {failed})", Effect.CHECK)
LOCK = _throwing("lock", "", "MONITOR(lock, {0}, {site}, {failed})")
UNLOCK = _throwing("unlock", "", "MONITOR(unlock, {0}, {site}, {failed})")
DISPATCH = _throwing(
    "dispatch", "M", "DISPATCH({result}, {0}, {1}, {site}, {failed})", Effect.CHECK
)
_COPY = "ARRAY_COPY(LINK[{k}], {site}, {failed}, {all})"
ARRAY_COPY = _define(
    Op("array_copy", "", _COPY, Effect.BARRIER, throws=True, writes_only_arrays=True)
)
CALL = _throwing("call", "", "")  # the Method, then the arguments
RECURSE = _throwing("recurse", "", "")  # a call of the unit itself
