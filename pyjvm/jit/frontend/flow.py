"""The order in which to translate the part of a method that has run, and its loops.

OSR may enter in the middle of nested loops. What is left of their current turns is then
translated apart from their later turns, so that each loop keeps its one entry.
"""

from collections.abc import Iterator
from functools import cached_property

from pyjvm.jit.frontend.register_code import MODE_LEADER, RegisterCode

# A block's first step, and the header of the loop around the OSR entry that it is a copy for.
Place = tuple[int, int]
_NO_LOOP = -1


class Flow:
    """The blocks that have been reached from one entry."""

    def __init__(self, code: RegisterCode, breadths: bytes, entry: int = 0) -> None:
        self.code = code
        self.breadths = breadths
        self.entry: Place = (entry, _NO_LOOP)
        self._enclosing: dict[int, int] = {}  # each loop's header and its last step
        for index, step in enumerate(code.steps if entry else ()):
            if step.row.name == "loop" and step.c < entry <= index:
                self._enclosing[step.c] = index
        self.order: list[Place] = []
        self._predecessors: dict[Place, list[Place]] = {self.entry: []}
        self._steps: dict[int, range] = {}
        self._written: dict[Place, int] = {}
        # For each loop's header, the slots that the loop writes.
        self.loops: dict[Place, int] = {}
        self.is_reducible = not code.has_subroutines
        for header, latch in self._search():
            self._add_loop(header, latch)

    def is_reached(self, index: int) -> bool:
        """A type test that has seen only null stays unlinked, so it cannot tell."""
        name = self.code.steps[index].row.name
        return bool(self.breadths[index]) or name in ("checkcast", "instanceof")

    def steps_from(self, first: int) -> range:
        """The block that starts there."""
        if first not in self._steps:
            steps, successors, last = self.code.steps, self.code.successors, first
            while successors[last] == (last + 1,) and not steps[last + 1].mode & MODE_LEADER:
                last += 1
            self._steps[first] = range(first, last + 1)
        return self._steps[first]

    def follow(self, origin: Place, target: int) -> Place:
        """Where a jump to a step leads."""
        loop = origin[1]
        if loop <= target <= self._enclosing.get(loop, _NO_LOOP):
            return target, loop
        return target, target if target in self._enclosing else _NO_LOOP

    def is_compiled_handler(self, index: int, target: int) -> bool:
        """One that lies behind could make a cycle without a poll, so it is left out."""
        return target > index and self.is_reached(target)

    @cached_property
    def size(self) -> int:
        """How many steps have run, not counting moves."""
        steps = self.code.steps
        return sum(
            not steps[index].row.name.startswith(("move", "goto", "return", "enter"))
            for first, _ in self.order
            for index in self.steps_from(first)
        )

    def _successors(self, place: Place) -> Iterator[Place]:
        code, block = self.code, self.steps_from(place[0])
        targets = [t for t in code.successors[block[-1]] if self.is_reached(t)]
        written = 0
        for index in block:
            written |= code.steps[index].written
            for target in code.catchers[index]:
                if self.is_compiled_handler(index, target):
                    targets.append(target)
                    written |= 1 << code.exception_slot
        self._written[place] = written
        # The search leaves the lowest for last, which puts it first in the order.
        return (self.follow(place, target) for target in sorted(set(targets), reverse=True))

    def _search(self) -> list[tuple[Place, Place]]:
        """Put the blocks in reverse postorder, and return the back edges."""
        back_edges = []
        path = {self.entry: self._successors(self.entry)}
        while path:
            place = next(reversed(path))
            if (successor := next(path[place], None)) is None:
                self.order.append(path.popitem()[0])
                continue
            if successor in path:
                back_edges.append((successor, place))
            elif successor not in self._predecessors:
                path[successor] = self._successors(successor)
            self._predecessors.setdefault(successor, []).append(place)
        self.order.reverse()
        return back_edges

    def _add_loop(self, header: Place, latch: Place) -> None:
        body, waiting = {header}, [latch]
        while waiting:
            if (place := waiting.pop()) not in body:
                body.add(place)
                waiting += self._predecessors[place]
        if self.entry in body and header != self.entry:
            self.is_reducible = False
        for place in body:
            self.loops[header] = self.loops.get(header, 0) | self._written[place]
