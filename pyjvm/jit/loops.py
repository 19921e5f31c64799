"""The loops of a graph."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

from pyjvm.jit.ir import Block, Graph, Node, State
from pyjvm.jit.knowledge import Alias, alias_of
from pyjvm.jit.operations import IS_OPEN, LOOP_ENTRY, Effect


@dataclass
class Loop:
    """A natural loop. Its blocks are in the graph's order, with the header first."""

    blocks: list[Block]

    @property
    def header(self) -> Block:
        """The one way in."""
        return self.blocks[0]

    @property
    def preheader(self) -> Block:
        """What runs just before the first turn."""
        return self.header.predecessors[0]

    def nodes(self) -> Iterator[Node]:
        """Its phis and nodes, with those of inner loops."""
        return Graph(self.blocks).nodes()

    def written(self) -> set[Alias]:
        """What it may store to."""
        writers = (Effect.STORE, Effect.BARRIER)
        return {alias_of(node) for node in self.nodes() if node.op.effect in writers}

    @cached_property
    def every_turn(self) -> set[Block]:
        """The blocks that every complete turn goes through."""
        dominators = {self.header: {self.header}}
        for block in self.blocks[1:]:
            earlier = (dominators[b] for b in block.predecessors if b in dominators)
            dominators[block] = set.intersection(*earlier) | {block}
        return set.intersection(*(dominators[b] for b in self.header.predecessors[1:]))

    @cached_property
    def spine(self) -> set[Block]:
        """Those of them that code may leave the loop from: nothing may move ahead of its gate."""
        blocks = (block for block in self.blocks if block in self.every_turn)
        return set(takewhile(lambda b: all(node.op is not IS_OPEN for node in b.nodes), blocks))

    @cached_property
    def entry_state(self) -> State | None:
        """The state for checks that are made ahead of the loop, unless that has failed before."""
        for node in reversed(self.preheader.nodes):
            if node.op is LOOP_ENTRY and node.state:
                return replace(node.state, is_hoisted=True)
        return None


def find_loops(graph: Graph) -> list[Loop]:
    """Inner loops come before those around them."""
    position = {block: i for i, block in enumerate(graph.blocks)}
    loops = []
    for header in reversed(graph.blocks):
        waiting = [b for b in header.predecessors if position[b] >= position[header]]
        body = {header} if waiting else set()
        while waiting:
            if (block := waiting.pop()) not in body:
                body.add(block)
                waiting += block.predecessors
        if body:
            loops.append(Loop(sorted(body, key=position.__getitem__)))
    return loops
