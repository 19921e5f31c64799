"""The short form of a profile, for the terminal."""

from collections import defaultdict

from rich import box
from rich.console import Group
from rich.table import Column, Table
from rich.text import Text

from pyjvm.tools.journal import Method
from pyjvm.tools.profile.model import Profile
from pyjvm.tools.profile.stacks import Tier

STYLES = {
    Tier.LOOP: "red",
    Tier.STUBS: "yellow",
    Tier.COMPILED: "green",
    Tier.INLINED: "cyan",
    Tier.NATIVE: "blue",
    Tier.VM: "bright_black",
    Tier.COLLECTOR: "magenta",
}


def _shares(weights: dict[Tier, float], total: float) -> Text:
    shown = (tier for tier in Tier if weights.get(tier))
    return Text(", ").join(
        Text(f"{tier} {weights[tier] / total:.0%}", STYLES[tier]) for tier in shown
    )


def _title(function: Method | str) -> Text:
    """What a narrow terminal may cut off comes last."""
    if isinstance(function, str):
        return Text(function)
    package, _, owner = function.owner.rpartition(".")
    return Text.assemble(f"{owner}::{function.name}", (f"({function.parameters}) {package}", "dim"))


def _counts(profile: Profile) -> Text:
    events = profile.event_counts()
    return Text(
        f"{events['stubs']} stitched, {events['compiled']} compiled, {events['cached']} cached, "
        f"{events['deopt']} deoptimised; collections: {len(profile.collections)} in "
        f"{profile.paused:.0f} ms"
    )


def summary(profile: Profile, rows: int) -> Group:
    """The share of each tier, and the functions with the most time of their own."""
    own: dict[Method | str, dict[Tier, float]] = defaultdict(lambda: defaultdict(float))
    within: dict[Method | str, float] = defaultdict(float)
    tiers: dict[Tier, float] = defaultdict(float)
    for stack, weight in profile.stack_weights().items():
        own[stack[0].function][stack[0].tier] += weight
        tiers[stack[0].tier] += weight
        for function in {frame.function for frame in stack}:
            within[function] += weight
    total = profile.weight
    numbers = (Column(title, justify="right", no_wrap=True) for title in ("Self", "Total"))
    columns = *numbers, Column("Mostly", no_wrap=True), Column("Method", no_wrap=True, ratio=1)
    table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, expand=True)
    for function in sorted(own, key=lambda function: -sum(own[function].values()))[:rows]:
        tier = max(own[function], key=own[function].__getitem__)
        shares = (f"{part / total:.1%}" for part in (sum(own[function].values()), within[function]))
        table.add_row(*shares, Text(tier, STYLES[tier]), _title(function))
    head = f"{profile.duration:,.0f} ms, {total:,.0f} ms of processor time"
    return Group(Text(head, "bold"), _shares(tiers, total), _counts(profile), table)
