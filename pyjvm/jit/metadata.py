"""What the VM needs besides a unit's code: its sites and exits, and its entry in the cache.

Sites, exits and gates are runs of 32-bit words, named by their offsets. In tiering/, modules.pyx,
deoptimization.pyx and links.pyx read them.

    site: count, then (method, bci) for each frame, innermost first
    exit: is_hoisted, then a count and the items of each of
          frames  (method, step), outermost first
          objects (class, length or -1 or BOX_LENGTH, locks)
          moves   (width, frame or object, slot or offset, source)
    gate: slot, count, then the index of each fact that it waits for; -1 follows the last
A move's source is an index into the values that the code passes, or ~index of an object.
"""

import struct
from collections.abc import Iterator
from itertools import chain

from pyjvm.jit.ir import BOX_LENGTH, WHOLE_ARRAY, Node, Site, State
from pyjvm.jit.knowledge import ARRAY_DATA
from pyjvm.jit.operations import NUMBER, STORAGE_SIZES, VIRTUAL
from pyjvm.jit.request import Fact, Facts
from pyjvm.tiering.protocol import FACT, VARIANT, Breadth, Check, Limit, Probe

MAX_VARIANTS = 12
STEPS_IN_NOTE = 64


def _destinations(state: State) -> Iterator[tuple[int, int, int]]:
    for index, frame in enumerate(state.frames):
        yield from ((Limit.FRAME_SLOT, index, slot) for slot in frame.slots)
    for index, removed in enumerate(state.objects):
        if removed.places == (WHOLE_ARRAY,):
            yield Limit.ELEMENTS, index, 0
            continue
        if removed.length == BOX_LENGTH:
            yield Limit.BOXED, index, 0
            continue
        for storage, at in removed.places:
            size = STORAGE_SIZES[storage]
            offset = at if removed.length < 0 else ARRAY_DATA + at * size
            yield Limit.REFERENCE if storage == "L" else size, index, offset


class Words:
    """The sites and exits of one unit. The site at offset 0 has no frames."""

    def __init__(self) -> None:
        self.words = [0]
        self._offsets: dict[tuple[int, ...], int] = {}

    def _add(self, *words: int) -> int:
        if (offset := self._offsets.setdefault(words, len(self.words))) == len(self.words):
            self.words += words
        return offset

    def add_site(self, site: Site) -> int:
        """Return its offset."""
        return self._add(len(site.frames), *chain(*site.frames))

    def add_exit(self, state: State) -> tuple[int, list[Node]]:
        """Return its offset, and the values that the code must pass."""
        passed: dict[Node, int] = {}
        moves = [
            (*place, ~value.k if value.op is VIRTUAL else passed.setdefault(value, len(passed)))
            for place, value in zip(_destinations(state), state.values, strict=True)
            if value.op is not NUMBER or value.k  # frames and objects start as zeros
        ]
        frames = [frame[:2] for frame in state.frames]
        objects = [removed[:3] for removed in state.objects]
        counted = ([len(items), *chain(*items)] for items in (frames, objects, moves))
        return self._add(state.is_hoisted, *chain(*counted)), list(passed)


def _profile(facts: Facts, method: int) -> Iterator[Fact]:
    """What later runs add to their own profile. See tiering/recall.pyx."""
    breadths = facts.text(Probe.BREADTHS, method)
    counts = [(Probe.INVOCATIONS, 0), (Probe.BACK_EDGES, 0)]
    for probe, step in counts + [(Probe.CALL_COUNT, step) for step in range(len(breadths))]:
        if count := facts.advice(probe, method, step):
            yield probe, Check.RECALLS, method, step, count
    for probe, least in (Probe.BREADTH, Breadth.REACHED), (Probe.PROFILE, Breadth.MANY_RECEIVERS):
        for first in range(0, len(breadths), STEPS_IN_NOTE):
            steps = enumerate(breadths[first : first + STEPS_IN_NOTE])
            if bits := sum(1 << i for i, breadth in steps if breadth >= least):
                yield probe, Check.RECALLS, method, first, bits


def _gate_words(facts: Facts) -> Iterator[int]:
    indexes = {fact: index for index, fact in enumerate(facts.relied)}
    for slot, awaited in facts.gates.items():
        yield from (slot, len(awaited), *sorted((indexes[fact] for fact in awaited), reverse=True))
    yield -1


def _packed_facts(facts: Facts) -> Iterator[bytes]:
    gated = set().union(*facts.gates.values()) - facts.ungated
    for fact in facts.relied:
        probe, check, *rest = fact
        may_wait = fact in gated or probe == Probe.RECEIVER
        yield FACT.pack(probe, check + Check.AWAITED * may_wait, *rest)


def encode_variant(facts: Facts, words: list[int], module: int, unit: int) -> bytes:
    """One way to run a method, for its entry in the cache."""
    request, failures = facts.request, facts.request.failures
    first_gate, words = len(words), [*words, *_gate_words(facts)]
    words += [0] * (len(words) % 2)
    notes = [*facts.speculations, *chain(*(_profile(facts, m) for m in sorted(facts.translated)))]
    body = b"".join([*_packed_facts(facts), *(FACT.pack(*note) for note in notes)])
    body += struct.pack(f"<{len(failures)}Q{len(words)}i", *failures, *words)
    remarks = "".join(f"{'':15}{line}\n" for line in facts.remarks).encode()
    body += remarks + bytes(8 - len(remarks) % 8)
    counts = (
        len(facts.symbols),
        len(facts.relied),
        len(notes),
        first_gate,
        len(failures),
        len(words),
    )
    size = VARIANT.size + len(body)
    return VARIANT.pack(module, unit, size, request.osr_step, request.level, *counts) + body


def add_variant(entry: bytes, variant: bytes) -> bytes:
    """Put the variant first. Those that knew of fewer failures would repeat them, so they go."""
    *_, newest_failures, _ = VARIANT.unpack_from(variant)
    variants, position = [variant], 0
    while position < len(entry) and len(variants) < MAX_VARIANTS:
        _, _, size, *_, failures, _ = VARIANT.unpack_from(entry, position)
        other = entry[position : position + size]
        if failures >= newest_failures and other != variant:
            variants.append(other)
        position += size
    return b"".join(variants)
