"""The compiler's intermediate representation: blocks of nodes in SSA form.

Blocks are kept in an order in which only a loop's back edges go backwards. A loop's header has
one other predecessor, which comes first. A block with several predecessors is reached by gotos.
Values have the types of slots (I, J, F, D, L), or M for a Method.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from pyjvm.jit.operations import LINKED, NUMBER, PHI, VIRTUAL, Op

OFFSET_MASK = 2**32 - 1  # the `k` of a field access has a hash of the field's name above this
BOX_LENGTH = -2  # as the length of a removed object: `valueOf` makes it from its one place
WHOLE_ARRAY = ("A", 0)  # as the place of a removed object: its value is an array to copy


class Frame(NamedTuple):
    """Where a Java frame goes on, and which of its slots it needs."""

    method: int
    step: int
    slots: tuple[int, ...]


class RemovedObject(NamedTuple):
    """An object that deoptimisation must allocate after all."""

    cls: int
    length: int  # -1 unless it is an array
    locks: int
    places: tuple[tuple[str, int], ...]  # the storage, and the offset or the index


@dataclass(eq=False, slots=True)
class State:
    """What the interpreter needs to take over: frames, outermost first, then objects.

    `values` are for the slots and places of those, in order. Nodes may share a state: the
    interpreter then repeats the steps since it was taken, none of which has had any effect.
    """

    frames: tuple[Frame, ...]
    values: list["Node"]
    objects: tuple[RemovedObject, ...] = ()
    is_hoisted: bool = False  # leaving by it means that moving a check out of a loop was wrong


class Site(NamedTuple):
    """Where a node comes from."""

    frames: tuple[tuple[int, int], ...] = ()  # method and bci, innermost first
    is_covered: bool = False  # by a handler, in any of those frames
    catches_errors: bool = False  # one of them could be waiting for an OutOfMemoryError


NOWHERE = Site()


@dataclass(eq=False, slots=True)
class Node:
    """An operation and its result. If it throws, it leaves by its state, or else returns."""

    op: Op
    type: str
    inputs: list["Node"]
    k: int = 0
    state: State | None = None
    site: Site = NOWHERE
    is_caught: bool = False  # the code that follows tests for its exception


@cache
def number(type: str, value: int) -> Node:
    """A constant. Floating-point numbers are given as bits, and null as 0."""
    return Node(NUMBER, type, [], value)


@cache
def linked(type: str, slot: int) -> Node:
    """The object or the method in a link slot."""
    return Node(LINKED, type, [], slot)


@cache
def virtual(index: int) -> Node:
    """Stands for one of a state's removed objects."""
    return Node(VIRTUAL, "L", [], index)


def integer(type: str, value: int) -> Node:
    """A constant of any type from bits, wrapped as Java would."""
    half = 1 << (31 if type in "IF" else 63)
    return number(type, (value + half) % (2 * half) - half)


def make(op: Op, *inputs: Node, k: int = 0) -> Node:
    """A node of the operation's usual type."""
    return Node(op, op.gives, list(inputs), k)


def phi(inputs: Sequence[Node]) -> Node:
    """A merge of values, one for each predecessor."""
    return Node(PHI, inputs[0].type, list(inputs))


NULL, FALSE, TRUE = number("L", 0), number("I", 0), number("I", 1)


@dataclass(eq=False, slots=True)
class Block:
    """Its last node is a terminator.

    A branch goes to the first successor if its input holds. Its `k`, unless it is 0, is an estimate
    of how often, in percent.
    """

    phis: list[Node] = field(default_factory=list)
    nodes: list[Node] = field(default_factory=list)
    predecessors: list["Block"] = field(default_factory=list)
    successors: list["Block"] = field(default_factory=list)

    def connect(self, successor: "Block") -> None:
        """Add an edge."""
        self.successors.append(successor)
        successor.predecessors.append(self)

    def disconnect(self, successor: "Block") -> None:
        """Remove an edge, with its inputs to the successor's phis."""
        index = successor.predecessors.index(self)
        self.successors.remove(successor)
        del successor.predecessors[index]
        for merge in successor.phis:
            del merge.inputs[index]

    def add_last(self, node: Node) -> Node:
        """Put a node just before the terminator."""
        self.nodes.insert(-1, node)
        return node


@dataclass
class Graph:
    """The code of one unit: a method, or the rest of one from a loop on, with what it inlines."""

    blocks: list[Block] = field(default_factory=list)

    def nodes(self) -> Iterator[Node]:
        """Every phi and node."""
        for block in self.blocks:
            yield from block.phis
            yield from block.nodes

    def replace(self, replacements: Mapping[Node, Node]) -> None:
        """Redirect all uses. A replacement may have been replaced in its turn."""
        if not replacements:
            return
        final = resolver(replacements)
        states = set()
        for node in self.nodes():
            node.inputs = [final(v) if v in replacements else v for v in node.inputs]
            states.add(node.state)
        for state in states:
            if state:
                state.values = [final(v) if v in replacements else v for v in state.values]


def resolver(replacements: Mapping[Node, Node]) -> Callable[[Node], Node]:
    """A function that follows replacements to their end."""

    def final(node: Node) -> Node:
        while node in replacements:
            node = replacements[node]
        return node

    return final
