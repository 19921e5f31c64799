"""From a request to optimised IR. C1 and C2 are two lists of the same passes."""

import runpy
from collections.abc import Callable
from functools import cache

from pyjvm.jit.base_pointers import keep_base_pointers
from pyjvm.jit.frontend.inlining import C2_LEVEL
from pyjvm.jit.frontend.translation import build_graph
from pyjvm.jit.ir import Graph
from pyjvm.jit.passes.card_marks import spare_card_marks
from pyjvm.jit.passes.carrying import carry_fields
from pyjvm.jit.passes.casts import strengthen_casts
from pyjvm.jit.passes.counted_loops import optimize_counted_loops
from pyjvm.jit.passes.dead_code import remove_dead_code
from pyjvm.jit.passes.escape import replace_allocations
from pyjvm.jit.passes.hoisting import hoist_invariants
from pyjvm.jit.passes.prefetching import prefetch_trees
from pyjvm.jit.passes.redundancy import remove_redundancy
from pyjvm.jit.passes.stack_allocation import allocate_on_stack
from pyjvm.jit.passes.unboxing import remove_boxes
from pyjvm.jit.request import Facts, RefusedError, Request

Pass = Callable[[Graph, Facts], None]


@cache
def _load_pass(path: str) -> Pass:
    try:
        run: Pass = runpy.run_path(path)["run"]
    except Exception as error:
        raise RefusedError(f"-XX:ExtraPass gives no function run: {error!r}") from error
    return run


def run_extra_pass(graph: Graph, facts: Facts) -> None:
    """The user's own, if there is one."""
    if path := facts.request.options.get("ExtraPass"):
        _load_pass(path)(graph, facts)


PASSES: dict[str, Pass] = {
    "casts": strengthen_casts,
    "redundancy": remove_redundancy,
    "escape": replace_allocations,
    "unboxing": remove_boxes,
    "hoisting": hoist_invariants,
    "carrying": carry_fields,
    "counted_loops": optimize_counted_loops,
    "extra": run_extra_pass,
    "dead_code": remove_dead_code,
    "stack_allocation": allocate_on_stack,
    "prefetching": prefetch_trees,
    "card_marks": spare_card_marks,
}
C1 = ["redundancy", "hoisting", "counted_loops", "extra", "dead_code"]
C2 = [
    *["casts", "redundancy", "escape", "redundancy", "unboxing", "hoisting", "carrying"],
    *["counted_loops", "redundancy", "extra", "dead_code", "stack_allocation"],
    *["prefetching", "card_marks"],
]
SWITCHES = {
    "DoEscapeAnalysis": ["escape", "unboxing", "stack_allocation"],
    "EliminateAllocations": ["escape", "unboxing"],
    "UseStackAllocation": ["stack_allocation"],
}


def _disabled(request: Request) -> set[str]:
    names = set(request.options.get("DisabledPasses", "").split(",")) - {""}
    if unknown := names - {*PASSES, "inlining"}:
        raise RefusedError(f"-XX:DisabledPasses names no pass: {', '.join(sorted(unknown))}")
    switched_off = (switch for switch in SWITCHES if not request.is_on(switch, default=True))
    return names.union(*(SWITCHES[switch] for switch in switched_off))


def optimize(facts: Facts) -> Graph:
    """Translate, and run the passes that the request's level and options ask for."""
    disabled = _disabled(facts.request)
    graph = build_graph(facts, inlines="inlining" not in disabled)
    for name in C2 if facts.request.level >= C2_LEVEL else C1:
        if name not in disabled:
            PASSES[name](graph, facts)
    keep_base_pointers(graph)
    return graph
