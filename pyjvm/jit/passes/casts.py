"""Tests for a receiver's class ahead of a cast of it, which the next pass can then remove.

Whatever comes out of a generic container is cast, often to an interface, and then called.
"""

from dataclasses import replace

from pyjvm.jit import operations as ops
from pyjvm.jit.ir import Graph, Node, make
from pyjvm.jit.request import Facts


def _advance(nodes: list[Node], cast: Node, test: Node) -> None:
    is_null, has_class = make(ops.IS_NULL, *test.inputs), make(test.op, *test.inputs, k=test.k)
    position, cast.inputs = nodes.index(cast), [replace(cast.inputs[0])]
    nodes[position:position] = [
        *[is_null, Node(ops.GUARD, "", [is_null], False, cast.state)],
        *[has_class, Node(ops.GUARD, "", [has_class], True, cast.state)],
        *cast.inputs,
    ]


def strengthen_casts(graph: Graph, _: Facts) -> None:
    """Within a block, a check that fails earlier would have failed anyway."""
    for block in graph.blocks:
        casts: dict[Node, Node] = {}
        for guard in [node for node in block.nodes if node.op is ops.GUARD and node.k]:
            test = guard.inputs[0]
            if test.op is ops.IS_OPEN:
                casts = {}
            elif test.op is ops.CASTABLE:
                casts.setdefault(test.inputs[0], guard)
            elif test.op is ops.HAS_CLASS and test.inputs[0] in casts:
                _advance(block.nodes, casts.pop(test.inputs[0]), test)
