"""Clears the way for the C compiler's vectoriser in loops that count an int up to a limit.

One check ahead of the loop replaces the bounds checks in it, the counter gets 64 bits, and an
innermost loop polls only now and then.
"""

from dataclasses import dataclass

from pyjvm.jit import operations as ops
from pyjvm.jit.folding import fold
from pyjvm.jit.ir import Graph, Node, make, number, phi
from pyjvm.jit.loops import Loop, find_loops
from pyjvm.jit.operations import OPS, Effect
from pyjvm.jit.request import Facts
from pyjvm.jit.strips import poll_between_strips

_ADD, _SUBTRACT, _LESS = OPS["iadd"], OPS["isub"], OPS["if_icmplt"]


@dataclass
class _CountedLoop:
    """The body runs with `counter` from its first value up or down to `limit`."""

    loop: Loop
    varying: set[Node]
    counter: Node
    stride: int
    limit: Node
    is_inclusive: bool

    def ahead(self, name: str, *inputs: Node) -> Node:
        """Compute something before the loop."""
        node = make(OPS[name], *inputs)
        return self.loop.preheader.add_last(node) if (folded := fold(node)) is node else folded

    def require(self, condition: Node, holds: bool) -> None:
        """Check something before the loop."""
        guard = Node(ops.GUARD, "", [condition], holds, self.loop.entry_state)
        self.loop.preheader.add_last(guard)

    def offset_of(self, index: Node) -> Node | None:
        """What an index adds to the counter, as a long, if that never changes."""
        if index is self.counter:
            return number("J", 0)
        if index.op in (_ADD, _SUBTRACT):
            first, second = index.inputs
            if index.op is _ADD and second is self.counter:
                first, second = second, first
            if first is self.counter and second not in self.varying:
                offset = self.ahead("i2l", second)
                return offset if index.op is _ADD else self.ahead("lneg", offset)
        return None

    def is_always_below(self, index: Node, length: Node) -> bool:
        """The usual loop over a whole array needs no check at all."""
        start = self.counter.inputs[0]
        is_plain = index is self.counter and self.stride == 1 and not self.is_inclusive
        return is_plain and length is self.limit and start.op is ops.NUMBER and start.k >= 0

    def remove_bounds_checks(self, first: Node, last: Node) -> dict[Node, Node]:
        """Return the offset of each index that is now known not to wrap around."""
        low, high = (first, last) if self.stride > 0 else (last, first)
        offsets = {self.counter: number("J", 0)}
        for block in self.loop.blocks[1:]:
            for node in [n for n in block.nodes if n.op is ops.GUARD and n.k]:
                if node.inputs[0].op is not ops.BELOW:
                    continue
                index, length = node.inputs[0].inputs
                can_move = self.loop.entry_state and block in self.loop.spine
                if self.is_always_below(index, length):
                    block.nodes.remove(node)
                elif can_move and length not in self.varying and (offset := self.offset_of(index)):
                    bounds = (self.ahead("ladd", bound, offset) for bound in (low, high))
                    self.require(self.ahead("spans", *bounds, self.ahead("i2l", length)), True)
                    offsets[index] = offset
                    block.nodes.remove(node)
        return offsets

    def widen(self, first: Node, limit: Node, offsets: dict[Node, Node]) -> Node:
        """Count in a long, and index with that. Return the counter as an int."""
        header, wide = self.loop.header, phi([first])
        for latch in header.predecessors[1:]:
            wide.inputs.append(latch.add_last(make(OPS["ladd"], wide, number("J", self.stride))))
        header.phis[header.phis.index(self.counter)] = wide
        branch = header.nodes[-1]
        operands = (wide if value is self.counter else limit for value in branch.inputs[0].inputs)
        branch.inputs = [header.add_last(make(OPS["if_lcmplt"], *operands))]
        indexes = {index: make(OPS["ladd"], wide, offset) for index, offset in offsets.items()}
        for block in self.loop.blocks[1:]:
            for node in block.nodes:
                if node.op.family == "element":
                    node.inputs[1] = indexes.get(node.inputs[1], node.inputs[1])
        narrow = make(OPS["l2i"], wide)
        header.nodes[:0] = [narrow, *indexes.values()]
        return narrow

    def rewrite(self) -> Node:
        """Return what replaces the counter."""
        first, limit = self.ahead("i2l", self.counter.inputs[0]), self.ahead("i2l", self.limit)
        inwards = 0 if self.is_inclusive else -1 if self.stride > 0 else 1
        last = self.ahead("ladd", limit, number("J", inwards))
        if self.stride != -inwards:
            beyond = self.ahead("ladd", last, number("J", self.stride))
            wrapped = self.ahead("i2l", self.ahead("l2i", beyond))
            self.require(self.ahead("if_lcmpeq", beyond, wrapped), True)
        return self.widen(first, limit, self.remove_bounds_checks(first, last))


def _recognize(loop: Loop) -> _CountedLoop | None:
    header, varying = loop.header, set(loop.nodes())
    branch = header.nodes[-1]
    if branch.op is not ops.BRANCH or branch.inputs[0].op is not _LESS:
        return None
    stays = [successor in loop.blocks for successor in header.successors]
    left, right = branch.inputs[0].inputs
    counter, limit = (left, right) if left in header.phis else (right, left)
    if all(stays) or counter not in header.phis or limit in varying:
        return None
    step, *others = set(counter.inputs[1:])
    if others or step.op is not _ADD or step.inputs[0] is not counter:
        return None
    stride, rises = step.inputs[1], (counter is left) == stays[0]
    if stride.op is not ops.NUMBER or (stride.k > 0) != rises or stride.k == 0:
        return None
    may_overflow = abs(stride.k) > 1 or not stays[0]
    if may_overflow and not loop.entry_state:
        return None
    return _CountedLoop(loop, varying, counter, stride.k, limit, not stays[0])


def optimize_counted_loops(graph: Graph, _: Facts) -> None:
    """Run it after hoisting, which makes lengths and limits invariant."""
    loops = find_loops(graph)
    headers = {loop.header for loop in loops}
    innermost = []
    for loop in loops:
        if not (counted := _recognize(loop)):
            continue
        narrow = counted.rewrite()
        graph.replace({counted.counter: narrow})
        is_simple = all(node.op.effect is not Effect.BARRIER for node in loop.nodes())
        if is_simple and headers.isdisjoint(loop.blocks[1:]):
            innermost.append((loop, narrow.inputs[0], counted.stride))
    # Last, since the loops around these do not know of the blocks that it adds.
    for loop, counter, stride in innermost:
        poll_between_strips(graph, loop, counter, stride)
