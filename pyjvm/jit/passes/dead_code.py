"""Removes nodes whose results nobody needs, allocations among them."""

from pyjvm.jit import operations as ops
from pyjvm.jit.ir import NULL, Graph, Node
from pyjvm.jit.operations import Effect
from pyjvm.jit.request import Facts

_NEEDED = (Effect.CHECK, Effect.STORE, Effect.BARRIER, Effect.TERMINATOR)
_MARKERS = (ops.LOOP_ENTRY, ops.ASSUME_NON_NULL)


def _is_needed(node: Node) -> bool:
    if node.op.effect is Effect.INITIALIZE:
        return node.inputs[0].op.effect is not Effect.ALLOCATE
    # A program may allocate an array just to see whether there is room.
    if node.op.effect is Effect.ALLOCATE:
        return node.site.catches_errors or any(v.op is not ops.NUMBER for v in node.inputs)
    return node.op.effect in _NEEDED and node.op not in _MARKERS


def remove_dead_code(graph: Graph, _: Facts) -> None:
    """The markers that other passes use go too, so this comes last."""
    initializers: dict[Node, list[Node]] = {}
    waiting = []
    for node in graph.nodes():
        if _is_needed(node):
            waiting.append(node)
        elif node.op.effect is Effect.INITIALIZE:
            initializers.setdefault(node.inputs[0], []).append(node)
    live = {NULL}
    while waiting:
        if (node := waiting.pop()) not in live:
            live.add(node)
            waiting += node.inputs
            waiting += initializers.get(node, ())
            waiting += node.state.values if node.state else ()
    for block in graph.blocks:
        block.phis = [merge for merge in block.phis if merge in live]
        block.nodes = [node for node in block.nodes if node in live]
