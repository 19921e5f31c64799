"""Fetches memory ahead of a method that walks a tree by recursion.

The heap never moves objects, so a tree mostly lies in the order in which it was built, and that
is mostly the order in which it is walked. Each load waits for the one before, so the processor
does not get ahead by itself.
"""

from pyjvm.jit import operations as ops
from pyjvm.jit.ir import Graph, Node, make
from pyjvm.jit.request import Facts

DISTANCES = (256, 1024)  # bytes: the first covers the start of a walk, the second keeps ahead
LEAST_BRANCHES = 2


def _holder(value: Node) -> Node:
    """What a chain of loads begins with."""
    while value.op.family in ("field", "element"):
        value = value.inputs[0]
    return value


def _descents(graph: Graph, parameter: Node) -> int:
    """How many recursive calls pass a part of the parameter in its place."""
    passed = (node.inputs[parameter.k] for node in graph.nodes() if node.op is ops.RECURSE)
    return sum(value is not parameter and _holder(value) is parameter for value in passed)


def prefetch_trees(graph: Graph, facts: Facts) -> None:
    """A prefetch never faults, so it needs no check for null."""
    entry = graph.blocks[0].nodes
    for parameter in [node for node in entry if node.op is ops.PARAMETER and node.type == "L"]:
        if _descents(graph, parameter) >= LEAST_BRANCHES:
            after = entry.index(parameter) + 1
            entry[after:after] = (make(ops.PREFETCH, parameter, k=k) for k in DISTANCES)
