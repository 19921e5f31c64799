"""What is known at one point of a graph, and how that simplifies the next node.

The translator uses it as it goes, so that inlining sees constants and exact classes, and the
redundancy pass uses it again once other passes have moved things.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from pyjvm.jit import operations as ops
from pyjvm.jit.folding import fold
from pyjvm.jit.ir import FALSE, NULL, OFFSET_MASK, TRUE, Node, integer, linked, number
from pyjvm.jit.operations import OPS, STORAGE_SIZES, Effect, Op
from pyjvm.jit.request import Facts
from pyjvm.tiering.protocol import Limit, Probe

ARRAY_DATA = 16
ARRAY_LENGTH, SAME_OBJECT = OPS["arraylength"], OPS["if_acmpeq"]
_ALLOCATIONS = (ops.NEW, ops.NEW_FINALIZED, ops.NEW_ARRAY, ops.NEW_MULTI_ARRAY, ops.BOXED)
_NEVER_NULL = {*_ALLOCATIONS, ops.LINKED, ops.PENDING, OPS["Object_getClass_L"]}
_CLASS = "class"

Alias = tuple[str, str, int]
ANYTHING: Alias = ("", "", 0)
ANY_ELEMENT: Alias = ("element", "", 0)


def alias_of(node: Node) -> Alias:
    """Loads and stores can touch the same place only if this is the same."""
    if node.op.effect is Effect.BARRIER:
        return ANY_ELEMENT if node.op.writes_only_arrays else ANYTHING
    return node.op.family, node.op.storage, node.k


def may_change(alias: Alias, written: Collection[Alias]) -> bool:
    """A trusted field changes only by the stores that can be seen, in its constructor."""
    if alias[0] == "element" and ANY_ELEMENT in written:
        return True
    return alias in written or (ANYTHING in written and not alias[2] >> Limit.TRUSTED_BIT)


class Knowledge:
    """Values already computed, conditions already tested, and the contents of memory."""

    __slots__ = ("facts", "memory", "settled")

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        # By a node's key: the node or, for a condition, its outcome. Also each exact class.
        self.settled: dict[tuple[object, ...], Any] = {}
        self.memory: dict[tuple[Alias, tuple[Node, ...]], Node] = {}

    def copy(self) -> "Knowledge":
        """For a path that parts from this one."""
        other = Knowledge(self.facts)
        other.settled, other.memory = self.settled.copy(), self.memory.copy()
        return other

    @staticmethod
    def common(paths: Sequence["Knowledge"], phis: Iterable[Node]) -> "Knowledge":
        """What holds where paths meet, also of the phis that merge their values."""
        result = paths[0].copy()
        for path in paths[1:]:
            settled, memory = path.settled.get, path.memory.get
            result.settled = {k: v for k, v in result.settled.items() if settled(k) == v}
            result.memory = {k: v for k, v in result.memory.items() if memory(k) is v}
        for merge in phis:
            pairs = list(zip(paths, merge.inputs, strict=True))
            if merge.type == "L" and all(path.is_non_null(value) for path, value in pairs):
                result.settled[ops.IS_NULL, 0, merge] = FALSE
                classes = {path.exact_class(value) for path, value in pairs}
                if len(classes) == 1 and None not in classes:
                    result.settled[_CLASS, merge] = classes.pop()
        return result

    def forget(self, written: Collection[Alias]) -> None:
        """Those places may have changed."""
        self.memory = {k: v for k, v in self.memory.items() if not may_change(k[0], written)}

    def is_non_null(self, value: Node) -> bool:
        """Whether that is certain."""
        return value.op in _NEVER_NULL or self.settled.get((ops.IS_NULL, 0, value)) is FALSE

    def exact_class(self, value: Node) -> int | None:
        """The slot of an object's class, if that is certain."""
        if value.op in _ALLOCATIONS:
            return value.k
        if value.op is ops.LINKED and self.facts.peek(Probe.CLASS_OF, value.k):
            return self.facts.bind_class(Probe.CLASS_OF, value.k)
        return self.settled.get((_CLASS, value))

    def learn(self, condition: Node, holds: bool) -> None:
        """Take the outcome of a test as given."""
        op, inputs = condition.op, condition.inputs
        if op.effect is Effect.READ or not op.is_condition:
            return
        self.settled[op, condition.k, *inputs] = TRUE if holds else FALSE
        if holds and op in (ops.INSTANCE_OF, ops.HAS_CLASS):
            self.settled[ops.IS_NULL, 0, inputs[0]] = FALSE
            self.settled[ops.CASTABLE, condition.k, inputs[0]] = TRUE
            if op is ops.HAS_CLASS or self.facts.peek(Probe.DEPTH, condition.k) == Limit.LEAF_DEPTH:
                self.settled[_CLASS, inputs[0]] = condition.k

    def simplify(self, node: Node) -> Node | None:
        """The node if it must run, another with its value, or None if it does nothing."""
        op = node.op
        match op.effect:
            case Effect.PURE | Effect.DERIVED:
                return self._simplify_value(node)
            case Effect.LOAD:
                return self._trusted(node) or self.memory.setdefault(
                    (alias_of(node), tuple(node.inputs)), node
                )
            case Effect.STORE:
                self.forget({alias_of(node)})
                if STORAGE_SIZES[op.storage] >= STORAGE_SIZES["I"]:
                    self.memory[alias_of(node), tuple(node.inputs[:-1])] = node.inputs[-1]
            case Effect.BARRIER:
                self.forget([alias_of(node)])
            case Effect.CHECK if op is ops.GUARD:
                if self.outcome(node.inputs[0]) == node.k:
                    return None
                self.learn(node.inputs[0], bool(node.k))
            case Effect.CHECK if op is ops.ASSUME_NON_NULL:
                self.settled[ops.IS_NULL, 0, node.inputs[0]] = FALSE
        return node

    def outcome(self, condition: Node) -> bool | None:
        """Whether a condition holds here, if that is certain."""
        if condition.op is ops.NUMBER:
            return bool(condition.k)
        settled = self.settled.get((condition.op, condition.k, *condition.inputs))
        return settled is TRUE if settled in (TRUE, FALSE) else None

    def _simplify_value(self, node: Node) -> Node:
        if (folded := fold(node)) is not node:
            return folded
        if node.inputs and node.inputs[0].type == "L" and (known := self.of_object(node)):
            return known
        settled: Node = self.settled.setdefault((node.op, node.k, *node.inputs), node)
        return settled

    def of_object(self, node: Node) -> Node | None:
        """The result of a question about an object, if that is certain."""
        op, value = node.op, node.inputs[0]
        if op is ops.IS_NULL:
            return TRUE if value is NULL else FALSE if self.is_non_null(value) else None
        if op is ARRAY_LENGTH:
            if value.op is ops.LINKED and self.facts.peek(Probe.LENGTH, value.k) is not None:
                return number("I", self.facts.rely(Probe.LENGTH, value.k))
            return value.inputs[0] if value.op is ops.NEW_ARRAY else None
        if value.op is ops.BOXED and op.family == "field":
            return value.inputs[1] if op.gives == value.inputs[1].type else None
        if op is SAME_OBJECT:
            return FALSE if value.op is node.inputs[1].op is ops.LINKED else None
        if op is ops.BYTE_MASK and (exact := self.exact_class(value)) is not None:
            return number("I", 1 if exact == node.k else -1)
        if op is ops.STORABLE:
            return TRUE if node.inputs[1] is NULL else None
        if op in (ops.HAS_CLASS, ops.INSTANCE_OF, ops.CASTABLE):
            return self._type_test(op, value, node.k)
        return None

    def _type_test(self, op: Op, value: Node, cls: int) -> Node | None:
        if value is NULL:
            return TRUE if op is ops.CASTABLE else FALSE
        if (exact := self.exact_class(value)) is None:
            return None
        holds = exact == cls or (
            op is not ops.HAS_CLASS and self.facts.rely(Probe.SUBTYPE, exact, cls)
        )
        return TRUE if holds else FALSE

    def _trusted(self, load: Node) -> Node | None:
        """The contents of a constant object's field or element that never changes."""
        if load.inputs and load.inputs[0].op is ops.BOXED:
            return self.of_object(load)
        if not load.inputs or load.inputs[0].op is not ops.LINKED:
            return None
        holder, offset = load.inputs[0].k, load.k & OFFSET_MASK
        if load.op.family == "element":
            if load.inputs[1].op is not ops.NUMBER:
                return None
            offset = ARRAY_DATA + load.inputs[1].k * STORAGE_SIZES[load.op.storage]
        probe = Probe.TRUSTED_REFERENCE if load.type == "L" else Probe.TRUSTED_NUMBER
        if (answer := self.facts.peek(probe, holder, offset)) is None:
            return None
        # Linking must know the holder's layout before it reads from it.
        self.exact_class(load.inputs[0])
        if load.op.family == "element":
            self.facts.rely(Probe.LENGTH, holder)
        if load.type == "L":
            return linked("L", self.facts.bind(probe, holder, offset)) if answer else None
        return integer(load.type, self.facts.rely(probe, holder, offset))
