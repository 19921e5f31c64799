"""The page: one HTML file with its style, its script and its data, which fetches nothing."""

from collections import defaultdict
from typing import Any

from jinja2 import Environment, PackageLoader

from pyjvm import __version__
from pyjvm.jit.notes import Notes
from pyjvm.tools.journal import Method
from pyjvm.tools.profile.model import Profile, Stack, Unit
from pyjvm.tools.profile.stacks import Tier

# Generated code is long, so only the methods whose own code ran most bring theirs.
METHODS_WITH_CODE = 60
UNITS_WITH_CODE = 4
DIGITS = 3
NO_CALLER = -1


class _Tables:
    """The script names functions, stacks and threads by their indexes in these."""

    def __init__(self) -> None:
        self.functions: dict[Method | str, int] = {}
        self.nodes: dict[tuple[int, int, Tier], int] = {}  # its caller's node, function and tier
        self.threads: dict[str, int] = {}

    def function(self, function: Method | str) -> int:
        return self.functions.setdefault(function, len(self.functions))

    def thread(self, name: str) -> int:
        return self.threads.setdefault(name, len(self.threads))

    def node(self, stack: Stack) -> int:
        node = NO_CALLER
        for function, tier in reversed(stack):
            node = self.nodes.setdefault((node, self.function(function), tier), len(self.nodes))
        return node


def _hottest_compiled(profile: Profile) -> set[Method | str]:
    weights: dict[Method | str, float] = defaultdict(float)
    for stack, weight in profile.stack_weights().items():
        owners = (f.function for f in stack if f.tier is not Tier.INLINED)
        if owner := next(filter(profile.units.__contains__, owners), None):
            weights[owner] += weight
    return set(sorted(weights, key=weights.__getitem__, reverse=True)[:METHODS_WITH_CODE])


def _unit(unit: Unit, with_code: bool) -> dict[str, Any]:
    notes = Notes.unpack(unit.remarks)._asdict() if with_code and unit.remarks else {}
    return {"osr": unit.osr_bci, "exits": unit.deoptimizations, "retired": unit.is_retired, **notes}


def _function(function: Method | str, profile: Profile, with_code: bool) -> dict[str, Any]:
    if isinstance(function, str):
        return {"name": function}
    newest_first = enumerate(reversed(profile.units.get(function, [])))
    return {
        **vars(function),
        "parameters": function.parameters,
        "units": [_unit(unit, with_code and i < UNITS_WITH_CODE) for i, unit in newest_first],
    }


def _data(profile: Profile, has_notes: bool) -> dict[str, Any]:
    tables = _Tables()
    nodes = {stack: tables.node(stack) for stack in profile.stack_weights()}
    samples = [
        (round(time, DIGITS), round(weight, DIGITS), tables.thread(thread), nodes[stack])
        for time, weight, thread, stack in profile.samples
    ]
    events = [
        (round(e.time, DIGITS), tables.function(e.method), e.kind, e.tier, e.osr_bci, e.text)
        for e in profile.events
    ]
    with_code = _hottest_compiled(profile) if has_notes else set()
    return {
        "duration": profile.duration,
        "functions": [_function(f, profile, f in with_code) for f in tables.functions],
        "nodes": list(tables.nodes),
        "threads": list(tables.threads),
        "samples": samples,
        "events": events,
        "collections": profile.collections,
    }


def page_text(profile: Profile, has_notes: bool) -> str:
    """`has_notes` says that the run was made with -XX:+KeepCompilerNotes."""
    environment = Environment(loader=PackageLoader(__name__, ""), autoescape=True)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.get_template("page.html").render(
        profile=profile,
        events=profile.event_counts(),
        version=__version__,
        data=_data(profile, has_notes),
    )
