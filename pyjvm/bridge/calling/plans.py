"""How well a Python value suits a Java type, and how it is converted.

Costs are grouped in phases, as in JLS 15.12.2: an overload that takes all its arguments in an
earlier phase wins. Within a phase the cheaper conversion wins, and then the more specific type.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


PHASE = 100
DIRECT = 0  # subtyping and widening
BOXED = PHASE  # and Python's containers and callables
NARROWED = 2 * PHASE
OVERFLOWS = 9 * PHASE  # the right kind of value, but too large


class Session:
    """The conversions for one call."""

    def __init__(self) -> None:
        self.write_backs: list[Callable[[], None]] = []
        self.copies: dict[tuple[int, object], object] = {}  # so that aliases stay aliases


class Plan:
    """`make` gives a wrapper, None, a str or a number. Without it the value is one already."""

    __slots__ = ("cost", "make")

    def __init__(self, cost: float, make: Callable[[Session], object] | None = None) -> None:
        self.cost = cost
        self.make = make

    def apply(self, value: object, session: Session) -> object:
        return value if self.make is None else self.make(session)
