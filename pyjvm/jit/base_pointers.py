"""Keeps the arrays that a loop indexes where the collector can see them.

The C compiler may address one array by its distance from another, or from a base outside it, and
drop the reference itself. Using the reference at each access keeps it live across whatever
collects before. That would stop vectorising, so a loop that cannot collect has the use ahead of it.
"""

from pyjvm.jit import operations as ops
from pyjvm.jit.ir import Block, Graph, Node, make
from pyjvm.jit.loops import find_loops
from pyjvm.jit.operations import Effect


def _indexed_by(node: Node) -> list[Node]:
    """Intrinsics index strings and raw memory."""
    op = node.op
    is_intrinsic = op.effect in (Effect.READ, Effect.BARRIER) and op.template and not op.family
    if op.family != "element" and (op.throws or not is_intrinsic):
        return []
    inputs = node.inputs[:2] if op.family else node.inputs
    return [v for v in inputs if v.type == "L" and v.op.effect is not Effect.CONSTANT]


def keep_base_pointers(graph: Graph) -> None:
    """This comes after all passes, and cannot be switched off."""
    loops = find_loops(graph)
    collecting = [loop for loop in loops if any(node.op.throws for node in loop.nodes())]
    # Outer loops come later, and so win.
    quiet = {block: loop for loop in loops if loop not in collecting for block in loop.blocks}
    kept: dict[tuple[Block, Node], None] = {}
    for block in dict.fromkeys(block for loop in collecting for block in loop.blocks):
        loop = quiet.get(block)
        local = set(loop.nodes()) if loop else set()
        for array in (array for node in block.nodes for array in _indexed_by(node)):
            if array not in local:
                kept[loop.preheader if loop else block, array] = None
    for block, array in kept:
        block.add_last(make(ops.KEEP, array))
