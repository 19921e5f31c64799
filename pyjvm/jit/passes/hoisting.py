"""Moves checks, loads and arithmetic that are the same in every turn out of their loop.

A check that moves may fail where the loop would not have come to it. That only deoptimises.
"""

from pyjvm.jit import operations as ops
from pyjvm.jit.ir import Graph, Node
from pyjvm.jit.knowledge import alias_of, may_change
from pyjvm.jit.loops import Loop, find_loops
from pyjvm.jit.operations import Effect
from pyjvm.jit.request import Facts


def tested_by(node: Node) -> list[Node]:
    """The values whose safe use may depend on the node, if it is a test."""
    if node.op not in (ops.GUARD, ops.BRANCH):
        return []
    condition = node.inputs[0]
    if node.op is ops.GUARD or condition.op is ops.BELOW:
        return condition.inputs
    return [value for value in condition.inputs if value.type == "L"]


def _hoist_from(loop: Loop) -> None:
    written, varying = loop.written(), set(loop.nodes())
    unchecked: set[Node] = set()  # what a test that stays in the loop has looked at

    def can_move(node: Node) -> bool:
        match node.op.effect:
            case Effect.PURE:
                return True
            case Effect.DERIVED:  # but a branch may be all that keeps a divisor from being 0
                return node.inputs[0].type == "L" and unchecked.isdisjoint(node.inputs)
            case Effect.LOAD:
                is_stable = not may_change(alias_of(node), written)
                return is_stable and unchecked.isdisjoint(node.inputs)
        is_guard = node.op is ops.GUARD and loop.entry_state is not None
        return is_guard and unchecked.isdisjoint(v for v in node.inputs[0].inputs if v.type == "L")

    for block in loop.blocks:
        nodes, block.nodes = block.nodes, []
        for node in nodes:
            if block in loop.spine and varying.isdisjoint(node.inputs) and can_move(node):
                node.state = node.state and loop.entry_state
                loop.preheader.add_last(node)
                varying.remove(node)
                continue
            block.nodes.append(node)
            unchecked.update(tested_by(node))


def hoist_invariants(graph: Graph, _: Facts) -> None:
    """What leaves an inner loop may then leave the one around it."""
    for loop in find_loops(graph):
        _hoist_from(loop)
