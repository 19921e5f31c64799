"""A compile request, and the facts that the compiler takes from it. See tiering/protocol.py."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from pyjvm.tiering.protocol import OBSERVATION, REQUEST_HEADER, Breadth, Check, Limit, Probe

ROOT = 0
# The argument of these is a symbol too.
_RELATIONS = (Probe.TARGET, Probe.SUBTYPE)
# These have no answer until the program has got far enough. A receiver is not among them: until
# it is known, its slot matches no class.
_AWAITED = {
    *[Probe.BREADTH, Probe.OPERAND, Probe.FIELD, Probe.STATIC_VALUE, Probe.CALLEE, Probe.APPENDIX],
    *[Probe.CATCH_CLASS, Probe.GETTER_FIELD, Probe.TARGET, Probe.TRUSTED_REFERENCE],
    *[Probe.TRUSTED_NUMBER, Probe.ENTRY_POINT],
}
_WORD = 2**64 - 1
_CONTROLS = dict.fromkeys([*range(ord(" ")), ord("\x7f")], "?")

Fact = tuple[int, int, int, int, int]  # probe, check, subject, argument, value


class RefusedError(Exception):
    """The method is one that the compiler leaves to the lower tiers."""


@dataclass
class Request:
    """What the VM observed of a method, its likely callees, and their classes and constants."""

    root: int
    osr_step: int = 0
    level: int = 4
    answers: dict[tuple[int, int, int], int] = field(default_factory=dict)
    texts: dict[tuple[int, int], bytes] = field(default_factory=dict)

    @cached_property
    def options(self) -> dict[str, str]:
        """The flags that steer the compiler. A switch is "0" or "1"."""
        lines = os.fsdecode(self.texts.get((Probe.OPTIONS, self.root), b"")).splitlines()
        return {name: value for name, _, value in (line.partition("=") for line in lines)}

    def is_on(self, switch: str, default: bool = False) -> bool:
        """The value of one of those flags."""
        return self.options[switch] == "1" if switch in self.options else default

    @property
    def failures(self) -> list[int]:
        """The loops whose hoisted checks failed, once for each time."""
        failures: list[int] = []
        while (key := (Probe.FAILURE, self.root, len(failures))) in self.answers:
            failures.append(self.answers[key])
        return failures


def decode_batch(data: bytes) -> Iterator[Request]:
    """The requests, in the order that the VM wrote them."""
    position, first_text = 0, int(Probe.NAME)
    while position < len(data):
        root, osr_step, level, size = REQUEST_HEADER.unpack_from(data, position)
        position += REQUEST_HEADER.size
        request, end = Request(root, osr_step, level), position + size
        while position < end:
            probe, subject, argument, value = OBSERVATION.unpack_from(data, position)
            position += OBSERVATION.size
            if probe < first_text:
                request.answers[probe, subject, argument] = value
            else:
                request.texts[probe, subject] = data[position : position + value]
                position += value + -value % 8
        yield request


def over_step(value: int, step: int) -> int:
    """Both in one word, as the protocol has it."""
    return (value << Limit.STEP_BITS | step) & _WORD


class Facts:
    """Answers questions about link slots, and remembers those that the code depends on."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.clear()

    def clear(self) -> None:
        """Start again, relying on nothing."""
        self.symbols = [self.request.root]
        self._slots = {self.request.root: ROOT}
        self.relied: dict[Fact, None] = {}  # in an order that can be replayed
        self.ungated: set[Fact] = set()  # no gate waits for these, so they must hold at once
        self.gates: dict[int, set[Fact]] = {}  # by slot; the root's stands for the unit's entry
        self.speculations: dict[Fact, None] = {}
        self.translated: set[int] = set()  # the methods whose steps the unit has
        self.remarks: list[str] = []

    def peek(self, probe: Probe, subject: int, argument: int = 0) -> int | None:
        """The answer, if the VM gave one. Nothing checks it again."""
        if probe in _RELATIONS:
            argument = self.symbols[argument]
        return self.request.answers.get((probe, self.symbols[subject], argument))

    def advice(self, probe: Probe, subject: int, argument: int = 0) -> int:
        """The same, or 0."""
        return self.peek(probe, subject, argument) or 0

    def text(self, probe: Probe, subject: int) -> bytes:
        """The bytes that the VM sent, if any."""
        return self.request.texts.get((probe, self.symbols[subject]), b"")

    def _add(self, fact: Fact) -> None:
        self.relied[fact] = None
        if fact[0] in _AWAITED:
            self.ungated.add(fact)

    def rely(self, probe: Probe, subject: int, argument: int = 0) -> int:
        """An answer that must be the same wherever the code is linked."""
        value = self.advice(probe, subject, argument)
        self._add((probe, Check.EQUALS, subject, argument, value))
        return value

    def bind(self, probe: Probe, subject: int, argument: int = 0) -> int:
        """The slot for an answer that is a symbol. Different slots never hold the same one."""
        symbol = self.peek(probe, subject, argument)
        if not symbol:
            raise RefusedError(f"the request lacks an answer to {probe.name}")
        slot = self._slots.setdefault(symbol, len(self.symbols))
        if slot == len(self.symbols):
            self.symbols.append(symbol)
        self._add((probe, Check.BINDS, subject, argument, slot))
        return slot

    def bind_class(self, probe: Probe, subject: int, argument: int = 0) -> int:
        """The same for a class, whose size and depth may then be used."""
        slot = self.bind(probe, subject, argument)
        self.rely(Probe.CLASS_FINGERPRINT, slot)
        return slot

    def bind_method(self, probe: Probe, subject: int, argument: int = 0) -> int:
        """The same for a method, whose code and traits may then be used."""
        slot = self.bind(probe, subject, argument)
        self.rely(Probe.METHOD_FINGERPRINT, slot)
        return slot

    def bind_receiver(self, method: int, step: int, rank: int) -> int:
        """The slot for a class in the profile of a call."""
        answers = self.request.answers
        symbol = self.advice(Probe.PROFILE, method, over_step(rank, step))
        is_guess = self.text(Probe.BREADTHS, method)[step] == Breadth.MANY_RECEIVERS
        fingerprint = answers[Probe.CLASS_FINGERPRINT, symbol, 0]
        argument = over_step(fingerprint, step + Limit.GUESS * is_guess)
        answers[Probe.RECEIVER, self.symbols[method], argument] = symbol
        return self.bind_class(Probe.RECEIVER, method, argument)

    def speculate(self, method: int, step: int) -> None:
        """Note that the code traps if the step does more than it has done so far."""
        breadth = self.text(Probe.BREADTHS, method)[step]
        self.speculations[Probe.BREADTH, Check.AT_MOST, method, step, breadth] = None

    def await_step(self, method: int, step: int) -> None:
        """Rely on the interpreter's having linked a step, though on nothing that it found."""
        self._add((Probe.BREADTH, Check.EQUALS, method, step, Breadth.REACHED))

    def add_gate(self, awaited: set[Fact]) -> int:
        """A slot that is set once those hold."""
        self.gates[len(self.symbols)] = awaited
        self.symbols.append(0)
        return len(self.symbols) - 1

    def name(self, method: int) -> str:
        """As `pkg/Class::name`, fit for a line of a log."""
        return self.text(Probe.NAME, method).decode(errors="replace").translate(_CONTROLS)

    def remark(self, switch: str, frames: tuple[tuple[int, int], ...], text: str) -> None:
        """If the switch is on, have a line about a site printed when the code is installed."""
        if self.request.is_on(switch):
            method, bci = frames[0]
            line = f"{'  ' * (len(frames) - 1)}{self.name(method)} @ {bci}  {text}"
            self.remarks.append(line.replace("/", "."))
