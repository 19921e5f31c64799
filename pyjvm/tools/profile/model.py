"""A profile, and reading one from a journal. Times are in milliseconds."""

import os
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pyjvm.tools.journal import Journal, Method, bytes_of, groups, text_of
from pyjvm.tools.profile.stacks import TIERS, Frame, Tier, Walked, mend
from pyjvm.tools.profile.symbols import function_at

NANOS_PER_MILLI = 1e6
START_UP = Frame("[start-up]", Tier.VM)
COLLECTION = Frame("[collection]", Tier.COLLECTOR)
NO_JAVA = Frame("[no Java frames]", Tier.VM)
CUT_OFF = Frame("[deeper frames]", Tier.VM)
MAIN_THREAD = "main"
VM_THREAD = "[VM]"
MODULE_PREFIX = "jit_"

Stack = tuple[Frame, ...]  # innermost first


class Sample(NamedTuple):
    """`weight` is the processor time that it stands for, up to `time`."""

    time: float
    weight: float
    thread: str
    stack: Stack


class Event(NamedTuple):
    """A line of -XX:+PrintCompilation."""

    time: float
    method: Method
    tier: str
    osr_bci: int
    text: str

    @property
    def kind(self) -> str:
        """One of deopt, cached, refused, stubs and compiled."""
        if self.text.startswith(("deopt", "cached")):
            return self.text.split()[0]
        if self.text:
            return "refused"
        return "stubs" if self.tier == "stubs" else "compiled"


class Collection(NamedTuple):
    """A pause, with the bytes in use around it."""

    start: float
    end: float
    is_full: bool
    before: int
    after: int


class Unit(NamedTuple):
    """A piece of compiled code. Its remarks hold packed notes, if those were kept."""

    osr_bci: int
    deoptimizations: int
    is_retired: bool
    remarks: str


@dataclass
class Profile:
    """All that is known of a run."""

    command: str
    duration: float = 0
    is_complete: bool = False  # or the VM was killed, and gave no counters and no units
    samples: list[Sample] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    collections: list[Collection] = field(default_factory=list)
    units: dict[Method, list[Unit]] = field(default_factory=lambda: defaultdict(list))

    @property
    def weight(self) -> float:
        """The processor time of all samples."""
        return sum(sample.weight for sample in self.samples)

    @property
    def paused(self) -> float:
        """The time of all collections."""
        return sum(pause.end - pause.start for pause in self.collections)

    def stack_weights(self) -> dict[Stack, float]:
        """The processor time of each distinct stack."""
        weights: dict[Stack, float] = defaultdict(float)
        for sample in self.samples:
            weights[sample.stack] += sample.weight
        return weights

    def event_counts(self) -> Counter[str]:
        """By kind."""
        return Counter(event.kind for event in self.events)


class _Reader:
    def __init__(self, journal: Journal, profile: Profile) -> None:
        self.journal, self.profile = journal, profile
        self.has_seen_main = False
        self.stacks: dict[Stack, Stack] = {}

    def _time(self, nanos: int) -> float:
        self.profile.duration = max(self.profile.duration, nanos / NANOS_PER_MILLI)
        return nanos / NANOS_PER_MILLI

    def _stack(self, tier: str, method: Any, file: str, offset: int, *rest: Any) -> Stack:
        function: Method | str | None = self.journal.method(method) if method else None
        found = None if TIERS[tier] is Tier.NATIVE else TIERS[tier]
        if file and not found and not os.path.basename(file).startswith(MODULE_PREFIX):
            found, function = Tier.VM, function_at(os.fsdecode(bytes_of(file)), offset)
        *fields, is_cut_off = rest
        walked = [
            Walked(self.journal.method(method), TIERS[tier], bci, depth)
            for method, tier, bci, depth in groups(fields, len(Walked._fields))
        ]
        return (*mend(walked, found, function), *[CUT_OFF] * is_cut_off) or (NO_JAVA,)

    def _add(self, sample: Sample) -> None:
        if sample.weight > 0:
            stack = self.stacks.setdefault(sample.stack, sample.stack)
            self.profile.samples.append(sample._replace(stack=stack))

    def sample(self, nanos: int, weight: int, collecting: int, thread: str, *rest: Any) -> None:
        stack, time, name = self._stack(*rest), self._time(nanos), text_of(thread) or VM_THREAD
        if name == MAIN_THREAD and not self.has_seen_main:  # the sampler starts after the boot
            self.has_seen_main, stack = True, (START_UP,)
        collecting = min(collecting, weight)
        java = tuple(frame for frame in stack if isinstance(frame.function, Method))
        self._add(Sample(time, collecting / NANOS_PER_MILLI, name, (COLLECTION, *java)))
        self._add(Sample(time, (weight - collecting) / NANOS_PER_MILLI, name, stack))

    def event(self, nanos: int, method: Any, tier: str, osr_bci: int, text: str) -> None:
        event = Event(self._time(nanos), self.journal.method(method), tier, osr_bci, text_of(text))
        self.profile.events.append(event)

    def collection(self, start: int, end: int, is_full: int, before: int, after: int) -> None:
        pause = Collection(self._time(start), self._time(end), bool(is_full), before, after)
        self.profile.collections.append(pause)

    def unit(self, method: Any, osr_bci: int, exits: int, is_retired: int, remarks: str) -> None:
        unit = Unit(osr_bci, exits, bool(is_retired), remarks)
        self.profile.units[self.journal.method(method)].append(unit)

    def end(self, nanos: int) -> None:
        self._time(nanos)
        self.profile.is_complete = True


def read_profile(journal: Journal, command: str) -> Profile:
    """`command` is only for show."""
    reader = _Reader(journal, Profile(command))
    for kind, fields in journal.records():
        getattr(reader, kind)(*fields)
    return reader.profile
