"""Keeps a field that a loop updates in a variable, as for `this.position++` or `body.x += d`.

The stores stay, so memory is right wherever the loop is left. Only the loads go.
"""

from pyjvm.jit.ir import Block, Graph, Node, phi
from pyjvm.jit.knowledge import ANY_ELEMENT, ANYTHING, Alias, alias_of, may_change
from pyjvm.jit.loops import Loop, find_loops
from pyjvm.jit.operations import STORAGE_SIZES, Effect
from pyjvm.jit.passes.hoisting import tested_by
from pyjvm.jit.passes.redundancy import remove_trivial_phis
from pyjvm.jit.request import Facts

MAX_CARRIED = 4  # more would not find registers


def _candidates(loop: Loop) -> list[Node]:
    """For each place that qualifies, a load of it that could as well run before the loop."""
    holders: dict[Alias, set[tuple[Node, ...]]] = {}
    for node in loop.nodes():
        if node.op.effect in (Effect.STORE, Effect.BARRIER):
            holders.setdefault(alias_of(node), set()).add(tuple(node.inputs[:-1]))
    unsafe, loads = set(loop.nodes()), {}
    for block in loop.blocks:
        for node in block.nodes:
            unsafe.update(tested_by(node))
            if node.op.effect is not Effect.LOAD or block not in loop.spine:
                continue
            is_whole = STORAGE_SIZES[node.op.storage] >= STORAGE_SIZES["I"]
            is_alone = holders.get(alias_of(node)) == {tuple(node.inputs)}
            is_alone &= not may_change(alias_of(node), holders.keys() & {ANYTHING, ANY_ELEMENT})
            if is_whole and is_alone and unsafe.isdisjoint(node.inputs):
                loads[alias_of(node)] = node
    return list(loads.values())[:MAX_CARRIED]


def _carry(loop: Loop, load: Node, replacements: dict[Node, Node]) -> None:
    """Give each merge a phi. Most turn out to be trivial."""
    first = loop.preheader.add_last(Node(load.op, load.type, list(load.inputs), load.k))
    values: dict[Block, Node] = {loop.preheader: first}
    merges = {block: phi([first]) for block in loop.blocks if len(block.predecessors) > 1}
    for block in loop.blocks:
        value = merges.get(block) or values[block.predecessors[0]]
        for node in list(block.nodes):
            if node.op.effect is Effect.STORE and alias_of(node) == alias_of(load):
                value = node.inputs[-1]
            elif (node.op, node.k, node.inputs) == (load.op, load.k, first.inputs):
                replacements[node] = value
                block.nodes.remove(node)
        values[block] = value
    for block, merge in merges.items():
        merge.inputs = [values[source] for source in block.predecessors]
        block.phis.append(merge)


def carry_fields(graph: Graph, _: Facts) -> None:
    """Run it after hoisting, which checks the holders ahead of the loop."""
    for loop in find_loops(graph):
        replacements: dict[Node, Node] = {}
        for load in _candidates(loop):
            _carry(loop, load, replacements)
        graph.replace(replacements)
    remove_trivial_phis(graph)
