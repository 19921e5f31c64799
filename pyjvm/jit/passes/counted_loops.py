"""Clears the way for the C compiler's vectoriser in loops that count an int up to a limit.

One check ahead of the loop replaces the bounds checks in it, the counter gets 64 bits, and an
innermost loop polls only now and then, or not at all if it is one pass over an array.
"""

from dataclasses import dataclass

from pyjvm.jit import operations as ops
from pyjvm.jit.folding import fold
from pyjvm.jit.ir import Block, Graph, Node, make, number, phi
from pyjvm.jit.loops import Loop, find_loops
from pyjvm.jit.operations import OPS, Effect
from pyjvm.jit.request import Facts
from pyjvm.jit.strips import STRIP_TURNS, poll_between_strips, remove_polls

_ADD, _SUBTRACT, _LESS, _EQUAL = OPS["iadd"], OPS["isub"], OPS["if_icmplt"], OPS["if_icmpeq"]
MAX_UNPOLLED_NODES = 100
FEW_TURNS = 5  # such a loop needs no poll of its own, whatever is in it


@dataclass
class _CountedLoop:
    """The body runs with `counter` from its first value up or down to `limit`."""

    loop: Loop
    varying: set[Node]
    counter: Node
    stride: int
    limit: Node
    is_inclusive: bool
    is_bounded: bool = False  # by a small number, or by the length of an array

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
            if index.op is _ADD and second in self.varying:
                first, second = second, first
            if second not in self.varying and (offset := self.offset_of(first)):
                term = self.ahead("i2l", second)
                term = term if index.op is _ADD else self.ahead("lneg", term)
                return self.ahead("ladd", term, offset)
        return None

    def is_always_below(self, index: Node, length: Node) -> bool:
        """The usual loop over a whole array needs no check at all."""
        start = self.counter.inputs[0]
        is_plain = index is self.counter and self.stride == 1 and not self.is_inclusive
        return is_plain and length is self.limit and start.op is ops.NUMBER and start.k >= 0

    def upper_bounds(self) -> list[tuple[Block, Node]]:
        """The bounds checks, and other guards that an index of theirs is less than something."""
        body = self.loop.blocks[1:]
        guards = [(block, n) for block in body for n in block.nodes if n.op is ops.GUARD and n.k]
        tests = [guard.inputs[0] for _, guard in guards]
        indexes = {test.inputs[0] for test in tests if test.op is ops.BELOW}
        return [
            pair
            for pair, test in zip(guards, tests, strict=True)
            if test.op in (ops.BELOW, _LESS) and test.inputs[0] in indexes
        ]

    def remove_bounds_checks(self, first: Node, last: Node) -> dict[Node, Node]:
        """Return the offset of each index that is now known not to wrap around."""
        low, high = (first, last) if self.stride > 0 else (last, first)
        offsets = {self.counter: number("J", 0)}
        for block, guard in self.upper_bounds():
            index, length = guard.inputs[0].inputs
            if not self.is_always_below(index, length):
                can_move = self.loop.entry_state and block in self.loop.spine
                if not can_move or length in self.varying or not (offset := self.offset_of(index)):
                    continue
                bounds = (self.ahead("ladd", bound, offset) for bound in (low, high))
                self.require(self.ahead("spans", *bounds, self.ahead("i2l", length)), True)
                offsets[index] = offset
            block.nodes.remove(guard)
            self.is_bounded = True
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
        if first.op is last.op is ops.NUMBER:
            self.is_bounded = abs(last.k - first.k) < STRIP_TURNS
            if abs(last.k - first.k) < FEW_TURNS:
                remove_polls(self.loop.header.predecessors[1:])
        return self.widen(first, limit, self.remove_bounds_checks(first, last))


def _stride_of(counter: Node) -> int:
    """What each turn adds to a loop's phi, or 0."""
    step, *others = set(counter.inputs[1:])
    if others or step.op is not _ADD or step.inputs[0] is not counter:
        return 0
    return step.inputs[1].k if step.inputs[1].op is ops.NUMBER else 0


def _order_inequality(loop: Loop) -> None:
    """Turn `i != n`, as iterators have it, into `i < n`, given that the loop starts with i <= n."""
    header, branch = loop.header, loop.header.nodes[-1]
    if branch.op is not ops.BRANCH or branch.inputs[0].op is not _EQUAL or not loop.entry_state:
        return
    counter, limit = branch.inputs[0].inputs
    if counter not in header.phis or _stride_of(counter) != 1 or limit in set(loop.nodes()):
        return
    if header.successors[0] not in loop.blocks:
        is_past = loop.preheader.add_last(make(_LESS, limit, counter.inputs[0]))
        loop.preheader.add_last(Node(ops.GUARD, "", [is_past], False, loop.entry_state))
        branch.inputs = [header.add_last(make(_LESS, counter, limit))]
        header.successors.reverse()


def _recognize(loop: Loop) -> _CountedLoop | None:
    _order_inequality(loop)
    header, varying = loop.header, set(loop.nodes())
    branch = header.nodes[-1]
    if branch.op is not ops.BRANCH or branch.inputs[0].op is not _LESS:
        return None
    stays = [successor in loop.blocks for successor in header.successors]
    left, right = branch.inputs[0].inputs
    counter, limit = (left, right) if left in header.phis else (right, left)
    if all(stays) or counter not in header.phis or limit in varying:
        return None
    stride, rises = _stride_of(counter), (counter is left) == stays[0]
    if (stride > 0) != rises or stride == 0:
        return None
    may_overflow = abs(stride) > 1 or not stays[0]
    if may_overflow and not loop.entry_state:
        return None
    return _CountedLoop(loop, varying, counter, stride, limit, not stays[0])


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
        if not is_simple or not headers.isdisjoint(loop.blocks[1:]):
            continue
        if counted.is_bounded and len(counted.varying) <= MAX_UNPOLLED_NODES:
            remove_polls(loop.blocks)
        else:
            innermost.append((loop, narrow.inputs[0], counted.stride))
    # Last, since the loops around these do not know of the blocks that it adds.
    for loop, counter, stride in innermost:
        poll_between_strips(graph, loop, counter, stride)
