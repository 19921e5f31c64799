"""The order in which to translate the part of a method that has run, and its loops.

A loop may be entered in the middle: by OSR, or in bytecode that no Java compiler wrote. What is
left of that turn is then translated apart from the later turns, so that each loop has one entry.
"""

from collections.abc import Iterator
from copy import copy
from functools import cached_property

from pyjvm.jit.frontend.register_code import MODE_LEADER, RegisterCode, Step
from pyjvm.opcodes.model import Kind

# A block's first step, and the split loops around it that were entered by their headers.
Place = tuple[int, tuple[int, ...]]
MAX_PLACES = 20_000


def _loop_ends(code: RegisterCode) -> dict[int, int]:
    """Each loop's header and its last step, which is moved on until the loops nest."""
    ends = {step.c: index for index, step in enumerate(code.steps) if step.row.name == "loop"}
    for header in sorted(ends, reverse=True):
        ends[header] = max(end for other, end in ends.items() if header <= other <= ends[header])
    return ends


def _is_quiet(step: Step) -> bool:
    """Whether it could as well be done twice."""
    row = step.row
    if row.kind is Kind.COMPUTE:
        return row.name in ("enter", "checkcast") or bool(row.gives and not row.attempt)
    return row.name != "loop"


class Flow:
    """The blocks that have been reached from one entry."""

    def __init__(self, code: RegisterCode, breadths: bytes, entry: int = 0) -> None:
        self.code = code
        self.breadths = breadths
        self.entry: Place = (entry, ())
        self._steps: dict[int, range] = {}
        ends = _loop_ends(code)
        self._arrange({header: end for header, end in ends.items() if header < entry <= end})
        if not self.is_reducible:
            self._arrange(ends)

    def _arrange(self, split_loops: dict[int, int]) -> None:
        self._split_loops = split_loops
        self._predecessors: dict[Place, list[Place]] = {self.entry: []}
        self._written: dict[Place, int] = {}
        self.order: list[Place] = []
        # For each loop's header, the slots that the loop writes.
        self.loops: dict[Place, int] = {}
        self.is_reducible = not (self.code.has_subroutines or self.code.lists_locks)
        for header, latch in self._search() if self.is_reducible else ():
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
        around = tuple(h for h in origin[1] if h < target <= self._split_loops[h])
        return target, (*around, target) if target in self._split_loops else around

    def is_compiled_handler(self, index: int, target: int) -> bool:
        """One that lies behind could make a cycle without a poll, so it is left out."""
        return target > index and self.is_reached(target)

    @cached_property
    def size(self) -> int:
        """How many steps have run, not counting moves."""
        return self._count_steps()

    def _count_steps(self) -> int:
        steps = self.code.steps
        return sum(
            not steps[index].row.name.startswith(("move", "goto", "return", "enter"))
            for first, _ in self.order
            for index in self.steps_from(first)
        )

    @cached_property
    def base_cases(self) -> "Flow | None":
        """The part that leads from the entry to a return without doing anything, if any does."""
        quiet: dict[Place, None] = {}
        for place in reversed(self.order):
            block = self.steps_from(place[0])
            is_quiet = all(self.is_reached(i) and _is_quiet(self.code.steps[i]) for i in block)
            targets = [self.follow(place, target) for target in self.code.successors[block[-1]]]
            if is_quiet and place not in self.loops and (not targets or quiet.keys() & targets):
                quiet[place] = None
        if self.entry not in quiet:
            return None
        part = copy(self)
        part.order = list(reversed(quiet))
        part.size = part._count_steps()
        return part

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
            if len(self.order) > MAX_PLACES:
                self.is_reducible = False
                return []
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
