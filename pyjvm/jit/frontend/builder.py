"""Adds nodes and blocks to a graph, simplifying them as they come."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import reduce

from pyjvm.jit import operations as ops
from pyjvm.jit.frontend.flow import Flow
from pyjvm.jit.frontend.gates import Gate, LoopEntry, common_gate
from pyjvm.jit.frontend.register_code import decode
from pyjvm.jit.ir import NOWHERE, Block, Graph, Node, Site, State, phi
from pyjvm.jit.knowledge import Knowledge
from pyjvm.jit.operations import Effect, Op
from pyjvm.jit.request import Facts
from pyjvm.tiering.protocol import Probe


@dataclass(slots=True)
class Path:
    """The open end of a block, with what is in the current frame's slots there."""

    block: Block
    known: Knowledge
    slots: dict[int, Node]
    gate: Gate  # the last one passed
    state: State | None = None  # the last one taken, if nothing has had an effect since


@dataclass
class Builder:
    """One graph under construction."""

    facts: Facts
    inlines: bool = True
    least_benefit: float = 0  # in calls saved for each step, for a callee to be inlined
    wishes: list[tuple[float, int]] = field(default_factory=list)  # benefits and sizes
    is_full: bool = False  # a callee was left out for want of room
    graph: Graph = field(default_factory=Graph)
    size: int = 0  # of all the methods translated so far
    gates: list[Gate] = field(default_factory=list)
    loop_entries: dict[Block, LoopEntry] = field(default_factory=dict)  # by header
    _flows: dict[int, Flow | None] = field(default_factory=dict)

    def flow_of(self, method: int) -> Flow | None:
        """None unless the request has the method's code, and it can be translated."""
        if method not in self._flows:
            code = self.facts.text(Probe.REGISTER_CODE, method)
            flow = Flow(decode(code), self.facts.text(Probe.BREADTHS, method)) if code else None
            self._flows[method] = flow if flow and flow.is_reducible else None
        return self._flows[method]

    def new_block(self) -> Block:
        """An empty block, after all the others."""
        self.graph.blocks.append(Block())
        return self.graph.blocks[-1]

    def start(self) -> Path:
        """The unit's entry."""
        self.gates.append(Gate(self.new_block()))
        return Path(self.gates[0].block, Knowledge(self.facts), {}, self.gates[0])

    def await_facts(self, path: Path) -> None:
        """Have the path's last gate wait for the facts that were taken since the last call."""
        if self.facts.ungated:
            path.gate.facts |= self.facts.ungated
            self.facts.ungated.clear()

    def add_gate(self, path: Path, state: State | None) -> None:
        """Facts that are taken on the path from here on hold up nothing before this point."""
        self.await_facts(path)
        is_open = Node(ops.IS_OPEN, "I", [])
        guard = Node(ops.GUARD, "", [is_open], True, state)
        path.block.nodes += is_open, guard
        path.gate = Gate(path.block, guard, path.gate, path.gate.depth + 1)
        self.gates.append(path.gate)

    def append(self, path: Path, node: Node) -> Node:
        """Add a node unless it is redundant. Return its value."""
        result = path.known.simplify(node)
        self.await_facts(path)
        if result is node:
            path.block.nodes.append(node)
            if node.op.effect in (Effect.STORE, Effect.BARRIER):
                path.state = None
        return result or node

    def add(self, path: Path, op: Op, *inputs: Node, k: int = 0) -> Node:
        """The same for a node that needs neither a state nor a site."""
        return self.append(path, Node(op, op.gives, list(inputs), k))

    def fork(self, path: Path, terminator: Node, count: int) -> list[Path]:
        """End a block with a choice. Return a path for each way on."""
        self.await_facts(path)
        path.block.nodes.append(terminator)
        paths = [
            Path(self.new_block(), path.known.copy(), dict(path.slots), path.gate)
            for _ in range(count)
        ]
        for successor in paths:
            path.block.connect(successor.block)
        return paths

    def branch(
        self, path: Path, condition: Node, percent: int = 0
    ) -> tuple[Path | None, Path | None]:
        """The paths on which the condition holds and fails, where it can."""
        if (outcome := path.known.outcome(condition)) is not None:
            return (path, None) if outcome else (None, path)
        holds, fails = self.fork(path, Node(ops.BRANCH, "", [condition], percent), 2)
        holds.known.learn(condition, True)
        fails.known.learn(condition, False)
        return holds, fails

    def goto(self, path: Path, target: Block, site: Site = NOWHERE) -> None:
        """End a block with a jump."""
        path.block.nodes.append(Node(ops.GOTO, "", [], site=site))
        path.block.connect(target)

    def join(self, paths: list[Path], live: Iterable[int], site: Site) -> Path:
        """One path in place of several, with only the slots that are still needed."""
        if len(paths) == 1:
            return paths[0]
        block, slots = self.new_block(), {}
        for path in paths:
            self.goto(path, block, site)
        for slot in live:
            values = [path.slots[slot] for path in paths]
            slots[slot] = values[0]
            if len(set(values)) > 1:
                slots[slot] = phi(values)
                block.phis.append(slots[slot])
        known = Knowledge.common([path.known for path in paths], block.phis)
        return Path(block, known, slots, reduce(common_gate, (path.gate for path in paths)))
