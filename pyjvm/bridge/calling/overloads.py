"""Choosing among overloads, much as javac would (JLS 15.12.2), and converting the arguments."""

from __future__ import annotations

from pyjvm.bridge.callbacks.peer_classes import caller_class
from pyjvm.bridge.calling.calls import Overload
from pyjvm.bridge.calling.conversions import kind_name, plan
from pyjvm.bridge.calling.plans import OVERFLOWS, PHASE, Session
from pyjvm.bridge.names import ACC_VARARGS
from pyjvm.bridge.wrappers.objects import ClassInfo, JavaException

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

SPREAD_PHASE = 4  # after all in which the arity is fixed


class Match:
    """An overload that suits. `types` has one for each argument, and for an empty spread."""

    def __init__(
        self, overload: Overload, is_spread: bool, types: list[ClassInfo], costs: list[float]
    ) -> None:
        self.overload = overload
        self.is_spread = is_spread
        self.types = types
        self.costs = costs
        self.phase = max(costs, default=0) // PHASE + SPREAD_PHASE * is_spread

    def is_as_good_as(self, other: Match) -> bool:
        costs = zip([*self.costs, 0], [*other.costs, 0], strict=True)
        return all(
            cost < other_cost or (cost == other_cost and kind.is_subtype_of(other_kind))
            for (cost, other_cost), kind, other_kind in zip(
                costs, self.types, other.types, strict=False
            )
        )


def _match(overload: Overload, is_spread: bool, arguments: Sequence[object]) -> Match | None:
    types = list(overload.parameters)
    if is_spread:
        element = types.pop().component
        if element is None:
            return None
        types += [element] * max(1, len(arguments) - len(types))
    costs = []
    for argument, target in zip(arguments, types, strict=False):
        found = plan(argument, target)
        if found is None:
            return None
        costs.append(found.cost)
    return Match(overload, is_spread, types, costs)


def _matches(overloads: list[Overload], arguments: Sequence[object]) -> list[Match]:
    """An overload that names a class which cannot be loaded counts only if no other suits."""
    count = len(arguments)
    forms = [(overload, False) for overload in overloads if overload.count == count]
    forms += [(o, True) for o in overloads if o.access & ACC_VARARGS and 0 < o.count <= count + 1]
    matches, failure = [], None
    for overload, is_spread in forms:
        try:
            if found := _match(overload, is_spread, arguments):
                matches.append(found)
        except JavaException as error:
            failure = error
    if failure and not matches:
        raise failure
    return matches


def _best(matches: list[Match]) -> list[Match]:
    phase = min(match.phase for match in matches)
    rivals = [match for match in matches if match.phase == phase]
    return [
        match
        for match in rivals
        if not any(
            other.is_as_good_as(match) and not match.is_as_good_as(other) for other in rivals
        )
    ]


def _report(title: str, arguments: Sequence[object], problem: str, listed: list[Overload]) -> str:
    given = ", ".join(map(kind_name, arguments))
    return f"{title}({given}) {problem}:" + "".join(f"\n    {overload}" for overload in listed)


def _refusal(title: str, overloads: list[Overload], arguments: Sequence[object]) -> TypeError:
    if not overloads:
        return TypeError(f"{title} is abstract, or has no public constructor")
    return TypeError(_report(title, arguments, "suits none of", overloads))


def choose(
    title: str, overloads: list[Overload], arguments: Sequence[object]
) -> tuple[Overload, bool]:
    """The overload to call, and whether its last parameter collects the remaining arguments."""
    matches = _matches(overloads, arguments)
    if not matches:
        raise _refusal(title, overloads, arguments)
    best = matches if len(matches) == 1 else _best(matches)
    if len(best) > 1 and best[0].phase >= OVERFLOWS // PHASE:
        raise OverflowError(_report(title, arguments, "has an int too large for", overloads))
    if len(best) > 1:
        problem = "is ambiguous; JVM.cast can choose among"
        raise TypeError(_report(title, arguments, problem, [match.overload for match in best]))
    overload = best[0].overload
    if overload.lacks_caller:
        overload.call_from(caller_class(overload.owner.realm))
    return overload, best[0].is_spread


def convert_arguments(
    title: str,
    overloads: list[Overload],
    overload: Overload,
    is_spread: bool,
    arguments: Sequence[object],
) -> tuple[tuple[object, ...], list[Callable[[], None]]]:
    """One value for each parameter, and what must be done after the call."""
    values = list(arguments)
    if is_spread:
        values[overload.count - 1 :] = [values[overload.count - 1 :]]
    session = Session()
    for i, target in enumerate(overload.parameters):
        found = plan(values[i], target)
        if found is None:
            raise _refusal(title, overloads, arguments)
        values[i] = found.apply(values[i], session)
    return tuple(values), session.write_backs
