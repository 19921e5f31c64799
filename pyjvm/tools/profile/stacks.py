"""What a thread was running, from the address that a signal found and the stack a moment later."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from pyjvm.tools.journal import Method


class Tier(StrEnum):
    """What runs a frame."""

    LOOP = "loop"
    STUBS = "stubs"
    COMPILED = "compiled"
    INLINED = "inlined"
    NATIVE = "native"
    VM = "vm"
    COLLECTOR = "collector"


# By the VM's names.
TIERS = {"c1": Tier.COMPILED, "c2": Tier.COMPILED} | {tier.value: tier for tier in Tier}
_IN_C = (Tier.COMPILED, Tier.INLINED)


class Frame(NamedTuple):
    """A method, or the name of something that is not Java."""

    function: Method | str
    tier: Tier


class Walked(NamedTuple):
    """A frame as the VM gives it. Compiled frames count from 1, outwards through the inlining."""

    method: Method
    tier: Tier
    bci: int
    depth: int


def _frames(walked: Sequence[Walked]) -> list[Frame]:
    outer_depths = [*(frame.depth for frame in walked[1:]), 0]
    return [
        Frame(frame.method, Tier.INLINED if 0 < frame.depth < outer else frame.tier)
        for frame, outer in zip(walked, outer_depths, strict=False)
    ]


def _find(frames: list[Frame], running: Frame) -> int | None:
    """The start of the top frame, or of its caller, with what is inlined there; if it is that."""
    start = 0
    for end in [i for i, frame in enumerate(frames) if frame.tier is not Tier.INLINED][:2]:
        is_alike = (frames[end].tier in _IN_C) == (running.tier in _IN_C)
        if frames[end].function is running.function and is_alike:
            frames[end] = running
            return start
        start = end + 1
    return None


def mend(walked: Sequence[Walked], tier: Tier | None, function: Method | str | None) -> list[Frame]:
    """The stack, innermost first. `tier` and `function` say what the signal found, if anything.

    The thread went on to its next poll, which is at a back edge or at the start of a method. On
    the way it may have returned from what it was running, and entered something else.
    """
    frames = _frames(walked)
    if tier is None:
        return frames
    if function and (start := _find(frames, Frame(function, tier))) is not None:
        return frames[start:]
    if len(walked) > 1 and walked[0].bci == 0 and frames[0].tier is not Tier.INLINED:
        del frames[0]
    if function:
        return [Frame(function, tier), *frames]
    if frames and frames[0].tier is Tier.STUBS:  # but this frame is older than the stubs
        frames[0] = frames[0]._replace(tier=tier)
    return frames
