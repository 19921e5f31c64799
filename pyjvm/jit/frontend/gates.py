"""Gates let a unit run before all its facts hold. See tiering/links.pyx for the VM's side.

A gate is a guard on a link slot, which the VM sets once the facts behind it have been checked.
The translator puts one in each block that relies on any. Most are then not needed.
"""

import math
from dataclasses import dataclass, field

from pyjvm.jit import operations as ops
from pyjvm.jit.ir import Block, Graph, Node
from pyjvm.jit.loops import find_loops
from pyjvm.jit.request import ROOT, Fact, Facts


@dataclass(eq=False, slots=True)
class Gate:
    """The first has no guard: the VM waits for it before it installs the unit."""

    block: Block
    guard: Node | None = None
    parent: "Gate | None" = None  # the last one on every way here
    depth: int = 0
    facts: set[Fact] = field(default_factory=set)


def common_gate(first: Gate, second: Gate) -> Gate:
    """The last that lies on the way to both."""
    while first is not second:
        first, second = (first, second) if first.depth >= second.depth else (second, first)
        assert first.parent
        first = first.parent
    return first


def _shares(graph: Graph) -> dict[Block, float]:
    """How much of what enters the unit gets to each block, if every choice splits it evenly.

    A block with the same share as one that dominates it runs whenever that one does. Traps and
    exceptions get none, and what goes round a loop is lost.
    """
    shares = dict.fromkeys(graph.blocks, 0.0) | {graph.blocks[0]: 1.0}
    seen = set()
    for block in graph.blocks:
        seen.add(block)
        tests_exception = any(value.op is ops.IS_PENDING for value in block.nodes[-1].inputs)
        ways = [
            b for b in block.successors[tests_exception:] if b.nodes[-1].op is not ops.DEOPTIMIZE
        ]
        for successor in ways:
            if successor not in seen:
                shares[successor] += shares[block] / len(ways)
    return shares


def _merge(graph: Graph, gates: list[Gate], ahead_of_loops: dict[Block, Gate]) -> None:
    """Move facts to an earlier gate where that costs no waiting, or takes them out of a loop."""
    shares, homes = _shares(graph), {gates[0]: gates[0]}
    ahead: dict[Block, Gate | None] = {}
    for loop in reversed(find_loops(graph)):
        every_turn, gate = loop.every_turn, ahead_of_loops.get(loop.header)
        ahead |= {block: gate if block in every_turn else None for block in loop.blocks}
    for gate in gates[1:]:
        assert gate.parent
        home, share = homes[gate.parent], shares[gate.block]
        if earlier := ahead.get(gate.block):
            home = homes[earlier]
        elif not share or not math.isclose(share, shares[home.block]):
            home = gate
        homes[gate] = home
        if home is not gate:
            home.facts |= gate.facts
            gate.facts = set()


def settle_gates(
    graph: Graph, facts: Facts, gates: list[Gate], ahead_of_loops: dict[Block, Gate]
) -> None:
    """Keep the gates that wait for something new, and give each its slot."""
    _merge(graph, gates, ahead_of_loops)
    passed = {gates[0]: gates[0].facts}
    facts.gates[ROOT] = gates[0].facts
    for gate in gates[1:]:
        assert gate.parent and gate.guard
        condition, awaited = gate.guard.inputs[0], gate.facts - passed[gate.parent]
        passed[gate] = passed[gate.parent] | awaited if awaited else passed[gate.parent]
        if awaited:
            condition.k = facts.add_gate(awaited)
        else:
            gate.block.nodes.remove(condition)
            gate.block.nodes.remove(gate.guard)
