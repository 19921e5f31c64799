"""Gates let a unit run before all its facts hold. See tiering/links.pyx for the VM's side.

A gate is a guard on a link slot, which the VM sets once the facts behind it have been checked.
The translator puts one in each block that relies on any. Most are then not needed.
"""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from pyjvm.jit import operations as ops
from pyjvm.jit.ir import Block, Graph, Node
from pyjvm.jit.loops import find_loops
from pyjvm.jit.request import ROOT, Fact, Facts
from pyjvm.tiering.protocol import Probe

# A gate ahead of a loop also stops the calls in which the loop does not turn.
SOME_TURNS, MANY_TURNS = 0.5, 12


@dataclass(eq=False, slots=True)
class Gate:
    """The first has no guard: the VM waits for it before it installs the unit."""

    block: Block
    guard: Node | None = None
    parent: "Gate | None" = None  # the last one on every way here
    depth: int = 0
    facts: set[Fact] = field(default_factory=set)


class LoopEntry(NamedTuple):
    """The last gate before a loop, and an estimate of the turns that follow it."""

    gate: Gate
    turns: float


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


def _may_wait_long(gate: Gate) -> bool:
    """The VM can link most steps ahead of time, but cannot make a receiver turn up."""
    return any(fact[0] == Probe.TARGET for fact in gate.facts)


def _merge(graph: Graph, gates: list[Gate], entries: dict[Block, LoopEntry]) -> None:
    """Move facts to an earlier gate where that costs no waiting, or takes them out of a loop."""
    shares, homes = _shares(graph), {gates[0]: gates[0]}
    loops = {block: loop for loop in reversed(find_loops(graph)) for block in loop.blocks}
    for gate in gates[1:]:
        assert gate.parent
        home, share, loop = homes[gate.parent], shares[gate.block], loops.get(gate.block)
        is_merged = share > 0 and math.isclose(share, shares[home.block])
        if loop and gate.block in loop.every_turn and home is homes[entries[loop.header].gate]:
            turns = entries[loop.header].turns
            is_merged |= turns >= (MANY_TURNS if _may_wait_long(gate) else SOME_TURNS)
        homes[gate] = home if is_merged else gate
        if is_merged:
            home.facts |= gate.facts
            gate.facts = set()


def settle_gates(
    graph: Graph, facts: Facts, gates: list[Gate], entries: dict[Block, LoopEntry]
) -> None:
    """Keep the gates that wait for something new, and give each its slot."""
    _merge(graph, gates, entries)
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
