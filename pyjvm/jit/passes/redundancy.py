"""Removes what is already known: values, checks, loads, decided branches and needless phis."""

from pyjvm.jit import operations as ops
from pyjvm.jit.ir import Block, Graph, Node, resolver
from pyjvm.jit.knowledge import Knowledge
from pyjvm.jit.loops import find_loops
from pyjvm.jit.request import Facts


def remove_trivial_phis(graph: Graph) -> None:
    """Remove each phi that merges only one value, and perhaps itself."""
    replacements: dict[Node, Node] = {}
    final, count = resolver(replacements), -1
    while count != len(replacements):
        count = len(replacements)
        for block in graph.blocks:
            for merge in list(block.phis):
                values = set(map(final, merge.inputs)) - {merge}
                if len(values) == 1:
                    replacements[merge] = values.pop()
                    block.phis.remove(merge)
    graph.replace(replacements)


def _decide_branch(block: Block, known: Knowledge) -> None:
    last = block.nodes[-1]
    if last.op is ops.BRANCH and (outcome := known.outcome(last.inputs[0])) is not None:
        block.disconnect(block.successors[outcome])
        last.op, last.inputs = ops.GOTO, []


def _known_on_entry(block: Block, exits: dict[Block, Knowledge]) -> Knowledge:
    sources = [source for source in block.predecessors if source in exits]
    is_header = len(sources) < len(block.predecessors)
    known = Knowledge.common([exits[source] for source in sources], () if is_header else block.phis)
    if (last := sources[0].nodes[-1]).op is ops.BRANCH:
        known.learn(last.inputs[0], block is sources[0].successors[0])
    return known


def remove_redundancy(graph: Graph, facts: Facts) -> None:
    """Simplify each node by what holds on every path to it."""
    remove_trivial_phis(graph)
    written = {loop.header: loop.written() for loop in find_loops(graph)}
    exits: dict[Block, Knowledge] = {}
    replacements: dict[Node, Node] = {}
    for block in graph.blocks:
        if exits and not any(source in exits for source in block.predecessors):
            for successor in list(block.successors):
                block.disconnect(successor)
            continue
        known = _known_on_entry(block, exits) if exits else Knowledge(facts)
        if block in written:
            known.forget(written[block])
        nodes, block.nodes = block.nodes, []
        for node in nodes:
            node.inputs = [replacements.get(value, value) for value in node.inputs]
            result = known.simplify(node)
            if result is node:
                block.nodes.append(node)
            elif result:
                replacements[node] = result
        _decide_branch(block, known)
        exits[block] = known
    graph.blocks = list(exits)
    graph.replace(replacements)
    remove_trivial_phis(graph)
