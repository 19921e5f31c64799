"""Derivations of the grammar: how they grow, and how they become text."""

import itertools
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from tests.random_programs.grammar import BLOCK, HOLE, STATEMENT, Grammar, Rule, combine

EXPRESSION_DEPTH = 2
BLOCK_LENGTHS = (1, 1, 2, 2, 3)


@dataclass(frozen=True, eq=False)
class Node:
    """One use of a rule, with a child for each hole."""

    symbol: str
    template: str
    children: tuple["Node", ...] = ()
    number: int = 0  # what `#` stands for

    def text(self, edits: "Edits") -> str:
        if self in edits:
            return edits[self].text(edits)
        children = iter(self.children)
        template = self.template.replace("#", str(self.number))
        return HOLE.sub(lambda _: next(children).text(edits), template)

    def walk(self, edits: "Edits") -> Iterator["Node"]:
        if self in edits:
            yield from edits[self].walk(edits)
            return
        yield self
        for child in self.children:
            yield from child.walk(edits)


Edits = Mapping[Node, Node]  # what to put in place of some nodes


def sequence(statements: Sequence[Node]) -> Node:
    return Node(STATEMENT, " ".join([f"${STATEMENT}"] * len(statements)), tuple(statements))


@dataclass(frozen=True)
class Context:
    """The rules in force at a hole, and how much deeper things may nest there."""

    grammar: Grammar
    blocks: int
    loops: int
    expressions: int = EXPRESSION_DEPTH

    def choices(self, symbol: str) -> list[Rule]:
        allowed = [
            rule
            for rule in self.grammar[symbol]
            if (self.blocks > 0 or BLOCK not in rule.holes) and (self.loops > 0 or not rule.is_loop)
        ]
        leaves = [rule for rule in allowed if not rule.holes]
        return leaves if leaves and self.expressions <= 0 and symbol != STATEMENT else allowed

    def inside(self, rule: Rule, number: int) -> "Context":
        """For the blocks of a rule."""
        offers = {
            symbol: [replace(r, template=r.template.replace("#", str(number))) for r in offered]
            for symbol, offered in rule.offers.items()
        }
        return Context(combine(self.grammar, offers), self.blocks - 1, self.loops - rule.is_loop)


class Grower:
    """Makes the nodes of one program."""

    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        self._numbers = itertools.count(1)

    def block(self, context: Context, length: int) -> Node:
        return sequence([self.grow(STATEMENT, context) for _ in range(length)])

    def grow(self, symbol: str, context: Context) -> Node:
        choices = context.choices(symbol)
        [rule] = self.chance.choices(choices, [choice.weight for choice in choices])
        number = next(self._numbers)
        children = (self._fill(hole, symbol, rule, number, context) for hole in rule.holes)
        return Node(symbol, rule.template, tuple(children), number)

    def _fill(self, hole: str, parent: str, rule: Rule, number: int, context: Context) -> Node:
        if hole == BLOCK:
            return self.block(context.inside(rule, number), self.chance.choice(BLOCK_LENGTHS))
        if hole == STATEMENT:
            return self.grow(hole, replace(context, blocks=0))
        depth = EXPRESSION_DEPTH if parent == STATEMENT else context.expressions - 1
        return self.grow(hole, replace(context, expressions=depth))
