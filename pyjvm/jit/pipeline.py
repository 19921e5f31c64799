"""From a request to optimised IR. C1 and C2 are two lists of the same passes."""

from collections.abc import Callable, Collection

from pyjvm.jit.frontend.inlining import C2_LEVEL
from pyjvm.jit.frontend.translation import build_graph
from pyjvm.jit.ir import Graph
from pyjvm.jit.passes.counted_loops import optimize_counted_loops
from pyjvm.jit.passes.dead_code import remove_dead_code
from pyjvm.jit.passes.escape import replace_allocations
from pyjvm.jit.passes.hoisting import hoist_invariants
from pyjvm.jit.passes.redundancy import remove_redundancy
from pyjvm.jit.request import Facts

PASSES: dict[str, Callable[[Graph, Facts], None]] = {
    "redundancy": remove_redundancy,
    "escape": replace_allocations,
    "hoisting": hoist_invariants,
    "counted_loops": optimize_counted_loops,
    "dead_code": remove_dead_code,
}
C1 = ["redundancy", "dead_code"]
C2 = ["redundancy", "escape", "redundancy", "hoisting", "counted_loops", "redundancy", "dead_code"]


def optimize(facts: Facts, disabled: Collection[str] = ()) -> Graph:
    """`disabled` names passes to leave out, and perhaps "inlining"."""
    graph = build_graph(facts, inlines="inlining" not in disabled)
    for name in C2 if facts.request.level >= C2_LEVEL else C1:
        if name not in disabled:
            PASSES[name](graph, facts)
    return graph
