"""Removes the Integers and Longs that are only unboxed again.

They may come from a cache, so escape analysis cannot take them apart. A `boxed` node pairs each
with its number. One that only frame states need is made by deoptimisation, with `valueOf`.
"""

from dataclasses import replace

from pyjvm.jit import operations as ops
from pyjvm.jit.ir import BOX_LENGTH, Graph, Node, RemovedObject, State, phi, virtual
from pyjvm.jit.knowledge import Knowledge
from pyjvm.jit.request import Facts


def _find_boxes(graph: Graph) -> dict[Node, Node]:
    """For each `boxed` node, and each phi of nothing else, such a node of the same class."""
    boxes = {node: node for node in graph.nodes() if node.op is ops.BOXED}
    phis = [merge for block in graph.blocks for merge in block.phis] if boxes else []
    for merge in phis:
        if merge.inputs[0] in boxes:
            boxes[merge] = boxes[merge.inputs[0]]

    def is_mixed(merge: Node) -> bool:
        return any(v not in boxes or boxes[v].k != boxes[merge].k for v in merge.inputs)

    while mixed := [merge for merge in phis if merge in boxes and is_mixed(merge)]:
        for merge in mixed:
            del boxes[merge]
    return boxes


def _add_numbers(graph: Graph, boxes: dict[Node, Node]) -> dict[Node, Node]:
    """What each holds. Beside a phi of boxes comes one of their numbers."""
    numbers = {
        box: box.inputs[1] if box is like else phi(like.inputs[1:]) for box, like in boxes.items()
    }
    for block in graph.blocks:
        for merge in [merge for merge in block.phis if merge in boxes]:
            numbers[merge].inputs = [numbers[value] for value in merge.inputs]
            block.phis.append(numbers[merge])
    return numbers


def _answer_questions(graph: Graph, facts: Facts, stand_ins: dict[Node, Node]) -> None:
    """Fold the loads from boxes, and the tests of their types."""
    replacements = {}
    for block in graph.blocks:
        for node in [node for node in block.nodes if node.inputs and node.inputs[0] in stand_ins]:
            question = replace(node, inputs=[stand_ins[node.inputs[0]], *node.inputs[1:]])
            if answer := Knowledge(facts).of_object(question):
                replacements[node] = answer
                block.nodes.remove(node)
    graph.replace(replacements)


def _needed(graph: Graph, boxes: dict[Node, Node]) -> set[Node]:
    """Boxes that phis connect may be one object, so they stay if any is used or two are live."""
    families = {box: frozenset([box]) for box in boxes}
    for merge in (box for box in boxes if box.op is ops.PHI):
        family = families[merge].union(*(families[value] for value in merge.inputs))
        families |= dict.fromkeys(family, family)
    needed: set[Node] = set()
    for node in graph.nodes():
        if node not in boxes:
            needed.update(*(families[value] for value in node.inputs if value in boxes))
        live = boxes.keys() & node.state.values if node.state else set()
        needed.update(*(families[box] for box in live if len(families[box] & live) > 1))
    return needed


def _describe(state: State, removed: dict[Node, Node]) -> None:
    for box in dict.fromkeys(value for value in state.values if value in removed):
        number, stand_in = removed[box].inputs[1], virtual(len(state.objects))
        state.values = [*(stand_in if value is box else value for value in state.values), number]
        state.objects += (RemovedObject(removed[box].k, BOX_LENGTH, 0, ((number.type, 0),)),)


def remove_boxes(graph: Graph, facts: Facts) -> None:
    """What made them is then dead code."""
    if not (boxes := _find_boxes(graph)):
        return
    numbers = _add_numbers(graph, boxes)
    stand_ins = {box: replace(like, inputs=[box, numbers[box]]) for box, like in boxes.items()}
    _answer_questions(graph, facts, stand_ins)
    needed = _needed(graph, boxes)
    removed = {box: stand_ins[box] for box in boxes if box not in needed}
    for state in dict.fromkeys(node.state for node in graph.nodes() if node.state):
        _describe(state, removed)
