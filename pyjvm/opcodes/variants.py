"""The forms in which the loop and the stubs run an operation: where each input comes from."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from pyjvm.opcodes.model import Kind, Operation
from pyjvm.opcodes.operations import OPERATIONS

# As in interpreter/register_code.pxd.
MODE_ACCUMULATOR = 3
MODE_CONSTANT = 4
MODES = 8
SLOT_SIZE = 8


class Source(Enum):
    """Where an input is."""

    SLOT = auto()
    ACCUMULATOR = auto()
    CONSTANT = auto()


@dataclass(frozen=True)
class Input:
    """One input. A slot is `distance` bytes after the one that the operand `field` names."""

    type: str
    source: Source
    field: str
    distance: int = 0


@dataclass(frozen=True)
class Variant:
    """An operation in one mode."""

    operation: Operation
    mode: int

    @property
    def name(self) -> str:
        """An identifier for it."""
        return f"{self.operation.name}_{self.mode}"

    @property
    def inputs(self) -> list[Input]:
        """Its inputs, in order."""
        takes = self.operation.takes
        if self.operation.kind in (Kind.CALL, Kind.SHORTCUT):
            return [Input(code, Source.SLOT, "a", SLOT_SIZE * i) for i, code in enumerate(takes)]
        sources = [Source.SLOT] * len(takes)
        if self.mode & MODE_ACCUMULATOR:
            sources[(self.mode & MODE_ACCUMULATOR) - 1] = Source.ACCUMULATOR
        if self.mode & MODE_CONSTANT:
            sources[-1] = Source.CONSTANT
        return [Input(*parts) for parts in zip(takes, sources, "abc", strict=False)]

    @property
    def gives_double(self) -> bool:
        """Whether its result goes to the floating-point accumulator. A call's never does."""
        return self.operation.gives == "D" and self.operation.kind is Kind.COMPUTE


def variant_for(operation: Operation, mode: int) -> Variant:
    """The variant that serves a mode, with whatever cannot apply to the operation left out."""
    if operation.kind in (Kind.CALL, Kind.SHORTCUT):
        return Variant(operation, 0)
    constant = mode & MODE_CONSTANT if operation.takes_constant else 0
    accumulator = mode & MODE_ACCUMULATOR
    slots = len(operation.takes) - bool(constant)
    return Variant(operation, constant | (accumulator if accumulator <= slots else 0))


def variant_table() -> Iterator[Variant]:
    """A variant for each index `op * MODES + mode`."""
    return (variant_for(operation, mode) for operation in OPERATIONS for mode in range(MODES))


def distinct_variants() -> list[Variant]:
    """Each variant once."""
    return list(dict.fromkeys(variant_table()))
