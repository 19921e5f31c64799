"""A method's register code and the liveness of its slots. See interpreter/register_code.pxd."""

import struct
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from pyjvm.opcodes.model import Kind, Operation
from pyjvm.opcodes.operations import OPERATIONS
from pyjvm.opcodes.variants import MODE_CONSTANT

MODE_LEADER = 8
MODE_UNGUARDED = 16
_HEADER = struct.Struct("<8I")
_STEP = struct.Struct("<BBHiiiq")
_HANDLER = struct.Struct("<4I")
_WITH_ARGUMENTS = ("invoke", "multianewarray")


class Step(NamedTuple):
    """One operation with its operands."""

    row: Operation
    mode: int
    bci: int
    a: int
    b: int
    c: int
    k: int

    @property
    def sources(self) -> range | tuple[int, ...]:
        """The slots that it reads."""
        if self.row.name in _WITH_ARGUMENTS:
            return range(self.a, self.a + self.b)
        count = len(self.row.takes) - bool(self.mode & MODE_CONSTANT)
        return (self.a, self.b, self.c)[:count]

    @property
    def written(self) -> int:
        """The set of slots that it writes."""
        return 1 << self.c if self.row.gives or self.row.name == "invoke" else 0


class Handler(NamedTuple):
    """An entry of the exception table."""

    start: int
    end: int
    target: int
    catch_type: int


@lru_cache(maxsize=4096)
def members(slots: int) -> tuple[int, ...]:
    """The numbers in a set of slots, which is kept as bits."""
    return tuple(slot for slot in range(slots.bit_length()) if slots >> slot & 1)


class RegisterCode:
    """All that does not depend on a profile."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        _, count, handler_count, handlers, exception_slot, _, _, subroutines = _HEADER.unpack_from(
            data
        )
        self.exception_slot: int = exception_slot
        self.has_subroutines = bool(subroutines)
        steps = _STEP.iter_unpack(data[_HEADER.size : _HEADER.size + count * _STEP.size])
        self.steps = [Step(OPERATIONS[op], *operands) for op, *operands in steps]
        # See interpreter/structured_locking.pxd.
        self.lists_locks = any(step.row.name == "monitorexit" and step.k for step in self.steps)
        table = data[handlers : handlers + handler_count * _HANDLER.size]
        self.handlers = [Handler(*fields) for fields in _HANDLER.iter_unpack(table)]

    def switch_cases(self, index: int) -> tuple[int, dict[int, int]]:
        """The default's step, and the step for each key."""
        offset = self.steps[index].k
        count, default = struct.unpack_from("<ii", self._data, offset)
        pairs = struct.iter_unpack("<ii", self._data[offset + 8 : offset + 8 + 8 * count])
        return index + default, {key: index + distance for key, distance in pairs}

    def covering(self, index: int) -> Iterator[tuple[int, Handler]]:
        """The handlers for a step, with their numbers, in the order of search."""
        step = self.steps[index]
        if not step.mode & MODE_UNGUARDED:
            for number, handler in enumerate(self.handlers):
                if handler.start <= step.bci < handler.end:
                    yield number, handler

    @cached_property
    def successors(self) -> list[tuple[int, ...]]:
        """For each step, where it can go without throwing."""
        return [self._successors(index, step) for index, step in enumerate(self.steps)]

    def _successors(self, index: int, step: Step) -> tuple[int, ...]:
        if step.row.kind is Kind.BRANCH:
            return (step.c, index + 1) if step.row.takes else (step.c,)
        if step.row.kind is Kind.SWITCH:
            default, cases = self.switch_cases(index)
            return tuple(dict.fromkeys([default, *cases.values()]))
        return () if step.row.kind is Kind.RETURN or step.row.name == "athrow" else (index + 1,)

    @cached_property
    def catchers(self) -> list[tuple[int, ...]]:
        """For each step, the first steps of its handlers."""
        if not self.handlers:
            return [()] * len(self.steps)
        return [tuple(h.target for _, h in self.covering(i)) for i in range(len(self.steps))]

    @cached_property
    def live(self) -> list[int]:
        """For each step, the set of slots that may be read before they are next written."""
        live = [0] * (len(self.steps) + 1)
        effects = [(sum({1 << slot for slot in s.sources}), ~s.written) for s in self.steps]
        backwards = list(
            zip(range(len(live)), effects, self.successors, self.catchers, strict=False)
        )
        backwards.reverse()
        not_exception, changed = ~(1 << self.exception_slot), True
        while changed:
            changed = False
            for index, (read, kept), successors, catchers in backwards:
                slots = 0
                for successor in successors:
                    slots |= live[successor]
                slots = slots & kept | read
                for catcher in catchers:
                    slots |= live[catcher] & not_exception
                if slots != live[index]:
                    live[index], changed = slots, True
        return live

    def live_in_handlers(self, index: int) -> int:
        """What is needed if the step throws."""
        slots = 0
        for catcher in self.catchers[index]:
            slots |= self.live[catcher]
        return slots & ~(1 << self.exception_slot)

    def live_across(self, index: int) -> int:
        """What is needed once the call at this step has returned or thrown."""
        return self.live[index + 1] & ~self.steps[index].written | self.live_in_handlers(index)


decode = lru_cache(maxsize=2048)(RegisterCode)
