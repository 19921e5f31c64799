"""What a row of the operation table is.

A row's C expressions may use:
    a, b, ... h     its inputs, typed as `takes` says
    k               the 64-bit operand: what its constant pool entry was linked to
    n               the instruction's `b` as a number, where that names no slot
    t               the Thread
and whatever include/semantics.h defines.
"""

import re
from dataclasses import dataclass
from enum import Enum, auto

C_TYPES = {"I": "i32", "J": "i64", "F": "float", "D": "double", "L": "Object *"}
INPUT_NAMES = "abcdefgh"


class Kind(Enum):
    """What a tier does with a row's `value`."""

    COMPUTE = auto()  # evaluates it, for the slot `c` if it gives a result
    BRANCH = auto()  # goes to `c` if it is true
    SWITCH = auto()  # goes that many instructions on
    RETURN = auto()  # returns it
    CALL = auto()  # calls that Method, with the frame that starts at the slot `a`
    SHORTCUT = auto()  # evaluates it in place of a call, with that call's arguments as inputs


class Fault(Enum):
    """Why an operation left its fast path."""

    NONE = 0
    # A guard failed, and the operation throws.
    NULL_POINTER = auto()
    INDEX = auto()
    DIVISION = auto()
    CAST = auto()
    ARRAY_STORE = auto()
    NEGATIVE_SIZE = auto()
    STACK_OVERFLOW = auto()
    # The runtime does the work.
    TICK = auto()
    NEW = auto()
    NEW_ARRAY = auto()
    NEW_MULTI_ARRAY = auto()
    LOCK = auto()
    UNLOCK = auto()
    THROW = auto()
    OVERRIDDEN = auto()  # the call needs a profile after all
    UNKNOWN_RECEIVER = auto()  # the profile or the dispatch table lacks the receiver's class
    FULL_CALL = auto()  # the shortcut does not cover these arguments


class Link(Enum):
    """What the constant pool index in `k` becomes when the instruction first runs."""

    NONE = 0
    CONSTANT = auto()  # the bits of the value
    CLASS = auto()  # a Class*
    NEW = auto()  # a Class*, initialised
    ARRAY_CLASS = auto()  # a Class*, for an array of that class or of that primitive type
    FIELD = auto()  # an offset; the operation may become its volatile twin
    STATIC = auto()  # an address; likewise
    METHOD = auto()  # the operation becomes one of the calls or shortcuts


@dataclass(frozen=True)
class Guard:
    """A condition without side effects that must hold before the operation runs."""

    condition: str
    fault: Fault


@dataclass(frozen=True)
class Operation:
    """One operation of register code."""

    name: str
    takes: str
    gives: str
    value: str
    guards: tuple[Guard, ...] = ()
    kind: Kind = Kind.COMPUTE
    # Tried once the guards hold, and may have side effects. A call that finds no Method
    # counts as failing it too.
    attempt: Guard | None = None
    link: Link = Link.NONE
    commutes: bool = False

    @property
    def takes_constant(self) -> bool:
        """Whether the last input may be the constant `k` instead of a slot."""
        free_k = self.link is Link.NONE and self.kind in (Kind.COMPUTE, Kind.BRANCH, Kind.RETURN)
        return free_k and (len(self.takes) > 1 or self.value == "a")


def non_null(name: str = "a") -> Guard:
    """The check that comes before any use of an object."""
    return Guard(f"{name} != 0", Fault.NULL_POINTER)


@dataclass(frozen=True)
class Intrinsic:
    """`signature` is the method's name followed by its descriptor."""

    owner: str
    signature: str
    value: str
    condition: str = ""
    static: bool = True
    # It only spares the loop and the stubs some calls: the JIT does better by inlining.
    prefer_bytecode: bool = False
    writes: bool = False  # to memory, though it may also give a result

    @property
    def operation(self) -> Operation:
        """The row that stands in for calls of the method."""
        name, parameters, result = re.split(r"[()]", self.signature)
        takes = ("" if self.static else "L") + _slot_types(parameters)
        guards = [] if self.static else [non_null()]
        if self.condition:
            guards.append(Guard(self.condition, Fault.FULL_CALL))
        elements = "".join(re.findall(r"\[([A-KM-Z])", parameters))
        owner = re.split("[/$]", self.owner)[-1]
        label = f"{owner}_{name}_{takes}{elements.lower()}"
        return Operation(
            label, takes, _slot_types(result), self.value, tuple(guards), Kind.SHORTCUT
        )


def _slot_types(descriptors: str) -> str:
    codes = re.sub(r"\[*L[^;]*;|\[+.", "L", descriptors)
    return re.sub("[ZBCS]", "I", codes).replace("V", "")
