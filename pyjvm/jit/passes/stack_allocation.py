"""Puts small arrays that do not escape on the native stack, where they cannot be taken apart.

Such an array is only ever indexed or tested, and no phi carries it, so its memory can serve each
turn of a loop. The scan of the stack finds the references in it. Deoptimisation copies it to the
heap. It changes stores into a form that other passes do not expect, so it comes after them.
"""

from pyjvm.jit import operations as ops
from pyjvm.jit.ir import WHOLE_ARRAY, Graph, Node, RemovedObject, State, virtual
from pyjvm.jit.knowledge import ARRAY_LENGTH
from pyjvm.jit.operations import OPS
from pyjvm.jit.request import Facts
from pyjvm.tiering.protocol import Probe

MAX_ARRAY_BYTES = 512
MAX_FRAME_BYTES = 2048
_HARMLESS = (ARRAY_LENGTH, ops.BYTE_MASK, ops.PUBLISH)


def _size(node: Node, facts: Facts) -> int:
    return node.inputs[0].k << facts.advice(Probe.ELEMENT_SHIFT, node.k)


def _confined_arrays(graph: Graph, facts: Facts) -> list[Node]:
    escaping: set[Node] = set()
    for node in graph.nodes():
        if node.op not in _HARMLESS and not node.op.is_condition:
            escaping.update(node.inputs[node.op.family == "element" :])
    arrays, room = [], MAX_FRAME_BYTES
    for node in graph.nodes():
        if node.op is ops.NEW_ARRAY and node.inputs[0].op is ops.NUMBER and node not in escaping:
            size = _size(node, facts)
            if 0 <= size <= min(MAX_ARRAY_BYTES, room):
                arrays.append(node)
                room -= size
    return arrays


def _describe(state: State, arrays: list[Node]) -> None:
    for array in arrays:
        if array in state.values:
            stand_in = virtual(len(state.objects))
            state.values = [*(stand_in if v is array else v for v in state.values), array]
            state.objects += (RemovedObject(array.k, array.inputs[0].k, 0, (WHOLE_ARRAY,)),)


def allocate_on_stack(graph: Graph, facts: Facts) -> None:
    """The stack has no cards, so stores into these arrays mark none."""
    arrays = _confined_arrays(graph, facts)
    for array in arrays:
        facts.remark("PrintEscapeAnalysis", array.site.frames, "allocation: on the stack")
        array.op, array.state = ops.STACK_ARRAY, None
    for node in graph.nodes():
        if node.op is OPS["aastore"] and node.inputs[0] in arrays:
            node.op = OPS["initialize_element_L"]
    for state in dict.fromkeys(node.state for node in graph.nodes() if node.state):
        _describe(state, arrays)
