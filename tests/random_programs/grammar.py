"""The form of the rules that programs are made from.

In a rule's template, `$name` is a hole for the symbol of that name, and `$block` one for a few
statements. `#` becomes a number that no other use of a rule has, which makes names unique.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

HOLE = re.compile(r"\$([a-z_]+)")
STATEMENT, BLOCK = "statement", "block"


@dataclass(frozen=True)
class Rule:
    template: str
    weight: float = 1
    offers: "Grammar" = field(default_factory=dict)  # more rules, within its blocks only
    is_loop: bool = False

    @cached_property
    def holes(self) -> list[str]:
        return HOLE.findall(self.template)


Grammar = Mapping[str, Sequence[Rule]]


def rules(*templates: str, weight: float = 1) -> list[Rule]:
    """Alternatives that share a weight between them."""
    return [Rule(template, weight / len(templates)) for template in templates]


def words(text: str, weight: float = 1) -> list[Rule]:
    """The same for templates without spaces."""
    return rules(*text.split(), weight=weight)


def combine(*grammars: Grammar) -> Grammar:
    combined: dict[str, list[Rule]] = {}
    for grammar in grammars:
        for symbol, alternatives in grammar.items():
            combined.setdefault(symbol, []).extend(alternatives)
    return combined
