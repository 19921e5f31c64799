"""The spooled requests that are still to be compiled, and the order to take them in.

The hottest goes first, but a method that is called almost only from other waiting methods comes
after those: if they all inline it, it needs no unit of its own.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from pyjvm.cache.index import Index, reading
from pyjvm.jit.compiler import Job, translate
from pyjvm.jit.request import Request, decode_batch, over_step
from pyjvm.tiering.protocol import REQUEST_HEADER, TICKET, Breadth, Probe

# A method's calls and turns that must come from elsewhere, for it to need a unit in any case.
OWN_HEAT = 256
MOST_CALLERS = 24
# A caller with fewer may do its work before it has its code, as `main` does.
LEAST_INVOCATIONS = 128


@dataclass(eq=False)
class Wish:
    """One request in the spool."""

    fingerprint: int
    osr_step: int
    heat: int
    data: memoryview
    callers: list["Wish"] = field(default_factory=list)  # empty if it needs a unit in any case
    is_inlined: bool = False
    is_called: bool = False

    def request(self) -> Request:
        """Decoded anew each time, since that takes many times the memory."""
        return next(decode_batch(bytes(self.data)))


def refusal_key(request: Request) -> int:
    """An entry under it tells tiering/spool.pyx not to ask again."""
    fingerprint = request.answers[Probe.METHOD_FINGERPRINT, request.root, 0]
    return fingerprint ^ (request.osr_step << 8 | request.level)


def _read_wishes(index: Index, contents: bytes) -> Iterator[Wish]:
    """Without the methods that have been compiled since the run looked for them."""
    end = 0
    while end < len(contents):
        fingerprint, heat, looked_up = TICKET.unpack_from(contents, end)
        start = end + TICKET.size
        _, osr_step, *_, size = REQUEST_HEADER.unpack_from(contents, start)
        end = start + REQUEST_HEADER.size + size
        if index.get(fingerprint).written <= looked_up:
            yield Wish(fingerprint, osr_step, heat, memoryview(contents)[start:end])


def _direct_calls(request: Request) -> Counter[int]:
    """How often the root has called each fingerprint, from the sites that could inline it."""
    answers, root, calls = request.answers, request.root, Counter[int]()
    for step, breadth in enumerate(request.texts[Probe.BREADTHS, root]):
        count = answers.get((Probe.CALL_COUNT, root, step))
        if not count or breadth == Breadth.MANY_RECEIVERS:
            continue
        callee = answers.get((Probe.CALLEE, root, step), 0)
        ranks = range(breadth - Breadth.REACHED)
        receivers = [answers.get((Probe.PROFILE, root, over_step(rank, step)), 0) for rank in ranks]
        for target in [answers.get((Probe.TARGET, callee, r), 0) for r in receivers] or [callee]:
            calls[answers.get((Probe.METHOD_FINGERPRINT, target, 0), 0)] += count
    return calls


def _find_callers(wishes: list[Wish]) -> None:
    """Among the wishes of one run."""
    entries = {wish.fingerprint: wish for wish in wishes if not wish.osr_step}
    calls, invocations = Counter[Wish](), {}
    for caller in entries.values():
        request = caller.request()
        invocations[caller] = request.answers[Probe.INVOCATIONS, request.root, 0]
        if invocations[caller] < LEAST_INVOCATIONS:
            continue
        for fingerprint, count in _direct_calls(request).items():
            if (callee := entries.get(fingerprint)) and callee is not caller:
                calls[callee] += count
                callee.callers.append(caller)
    for callee, count in calls.items():
        heat_from_elsewhere = callee.heat * (1 - count / (invocations[callee] or 1))
        if heat_from_elsewhere >= OWN_HEAT or len(callee.callers) > MOST_CALLERS:
            callee.callers = []


class Backlog:
    """What is to be compiled into one folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._waiting: dict[tuple[int, int], Wish] = {}
        self._passed_over: dict[tuple[int, int], Wish] = {}

    def __len__(self) -> int:
        return len(self._waiting)

    def add(self, contents: bytes) -> None:
        """Take in a file from the spool. Its requests supersede older ones for the same code."""
        with reading(self.folder) as index:
            wishes = list(_read_wishes(index, contents))
        _find_callers(wishes)
        self._waiting |= {(wish.fingerprint, wish.osr_step): wish for wish in wishes}
        self._waiting = dict(sorted(self._waiting.items(), key=lambda item: -item[1].heat))

    def heat(self) -> int:
        """That of the hottest request."""
        return next(iter(self._waiting.values())).heat if self._waiting else 0

    def take(self) -> list[Job]:
        """Translate the hottest request, and those that go with it."""
        jobs: list[Job] = []
        hottest = next(iter(self._waiting))
        path = [self._waiting.pop(hottest)]
        while path:
            keys = ((caller.fingerprint, 0) for caller in path[-1].callers)
            if key := next((key for key in keys if key in self._waiting), None):
                path.append(self._waiting.pop(key))
                continue
            wish = path.pop()
            if wish.callers and wish.is_inlined and not wish.is_called:
                self._passed_over[wish.fingerprint, 0] = wish
            else:
                jobs.append(translate(wish.request()))
                path += self._note_callees(jobs[-1], path)
        return jobs

    def _note_callees(self, job: Job, path: list[Wish]) -> Iterator[Wish]:
        """Gives those that were passed over, and are needed after all."""
        on_path = {(wish.fingerprint, wish.osr_step): wish for wish in path}
        for slot in range(1, len(job.facts.symbols)):
            key = job.facts.advice(Probe.METHOD_FINGERPRINT, slot), 0
            is_called = slot in job.called or not job.function
            if wish := on_path.get(key) or self._waiting.get(key) or self._passed_over.get(key):
                wish.is_called |= is_called
                wish.is_inlined |= not is_called
                if is_called and key in self._passed_over:
                    yield self._passed_over.pop(key)
