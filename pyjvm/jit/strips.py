"""Runs a counted loop in strips, with its poll between them instead of in every turn.

The C compiler cannot vectorise a loop that polls, and one that never polled could hold up a
collection or a time limit for seconds.
"""

from dataclasses import replace

from pyjvm.jit import operations as ops
from pyjvm.jit.ir import Block, Graph, Node, make, number, phi
from pyjvm.jit.loops import Loop
from pyjvm.jit.operations import OPS, Effect

STRIP_TURNS = 1 << 14
_EFFECTS = (Effect.ALLOCATE, Effect.INITIALIZE, Effect.STORE)


def _poll_at_header(loop: Loop) -> Node | None:
    """The loop's poll, with a state that holds at the start of a turn, if there can be one."""
    polls = [node for node in loop.nodes() if node.op is ops.POLL]
    if not polls or not any(poll.state for poll in polls):
        return next(iter(polls), None)
    state, varying = polls[0].state, set(loop.nodes())
    if not state or len(loop.header.predecessors) > 2:
        return None
    carried = {merge.inputs[1]: merge for merge in loop.header.phis}
    if any(value in varying and value not in carried for value in state.values):
        return None
    values = [carried[value] if value in varying else value for value in state.values]
    return replace(polls[0], state=replace(state, values=values))


def _start_strips(loop: Loop) -> Block:
    """Put the header of an outer loop before the loop's own. Its back edge is still to come."""
    header, preheader = loop.header, loop.preheader
    outer = Block(nodes=[Node(ops.GOTO, "", [])], predecessors=[preheader], successors=[header])
    preheader.successors[0] = header.predecessors[0] = outer
    for merge in header.phis:
        merge.inputs[0] = phi([merge.inputs[0], merge])
        outer.phis.append(merge.inputs[0])
    return outer


def remove_polls(blocks: list[Block]) -> None:
    """Something else must see to it that the thread polls soon enough."""
    for block in blocks:
        block.nodes = [node for node in block.nodes if node.op is not ops.POLL]


def poll_between_strips(graph: Graph, loop: Loop, counter: Node, stride: int) -> None:
    """The header must end by comparing `counter`, a long in the range of an int, with a limit."""
    header, poll = loop.header, _poll_at_header(loop)
    # The header runs once more for each strip.
    if not poll or any(node.op.effect in _EFFECTS for node in header.nodes):
        return
    remove_polls(loop.blocks)
    outer, branch = _start_strips(loop), header.nodes[-1]
    operands = branch.inputs[0].inputs
    limit = operands[operands[0] is counter]
    full = outer.add_last(make(OPS["ladd"], counter.inputs[0], number("J", stride * STRIP_TURNS)))
    end = outer.add_last(make(OPS["Math_min_JJ" if stride > 0 else "Math_max_JJ"], full, limit))
    in_strip = make(OPS["if_lcmplt"], *(end if value is limit else value for value in operands))
    branch.inputs = [header.add_last(in_strip)]

    in_loop = make(OPS["if_lcmplt"], *operands)
    check = Block(nodes=[in_loop, Node(ops.BRANCH, "", [in_loop])], predecessors=[header])
    again = Block(nodes=[poll, Node(ops.GOTO, "", [])], predecessors=[check])
    again.connect(outer)
    check.successors = [again if block in loop.blocks else block for block in header.successors]
    leaving = header.successors[0] in loop.blocks
    header.successors[leaving].predecessors = [check]
    header.successors[leaving] = check
    position = graph.blocks.index(header)
    graph.blocks[position : position + 1] = [outer, header, check, again]
