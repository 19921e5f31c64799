"""Spares stores to the card table.

One cache line holds the cards of 32 KB of heap, so threads that write to different objects still
take it from each other. Testing a card first costs a little, so only code that synchronises does.
"""

from pyjvm.jit import operations as ops
from pyjvm.jit.ir import NULL, Graph, Node
from pyjvm.jit.operations import OPS
from pyjvm.jit.request import Facts

_UNMARKED = {
    OPS["putfield_L"]: OPS["initialize_field_L"],
    OPS["aastore"]: OPS["initialize_element_L"],
}


def _synchronizes(node: Node) -> bool:
    return node.op is ops.LOCK or node.op.name.startswith(("Unsafe_compareAnd", "Unsafe_getAnd"))


def spare_card_marks(graph: Graph, facts: Facts) -> None:
    """It changes stores into forms that other passes do not expect, so it comes after them."""
    is_shared = any(map(_synchronizes, graph.nodes()))
    for node in graph.nodes():
        if node.op in _UNMARKED and node.inputs[-1] is NULL:
            node.op = _UNMARKED[node.op]
        elif is_shared:
            node.op = ops.SHARED_STORES.get(node.op, node.op)
