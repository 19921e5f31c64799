"""Makes a program smaller for as long as it still fails."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from tests.random_programs.grammar import STATEMENT
from tests.random_programs.program import Program
from tests.random_programs.tree import Node

CANDIDATES_AT_ONCE = 12
SIMPLEST = {
    STATEMENT: "",
    "int": "1",
    "long": "1L",
    "float": "1f",
    "double": "1.0",
    "boolean": "true",
    "index": "0",
    "cell": "cell",
    "ints": "ints",
}

Edit = tuple[Node, Node]


def _replacements(node: Node, program: Program) -> Iterator[Node]:
    """The simplest of its kind, and its own parts unless they use a name that it declares."""
    if node.symbol in SIMPLEST:
        yield Node(node.symbol, SIMPLEST[node.symbol])
    for child in node.children:
        text = child.text(program.edits)
        if child.symbol == node.symbol and not re.search(rf"_{node.number}\b", text):
            yield child


def _untried_edits(program: Program, tried: set[tuple[Node, str]]) -> list[Edit]:
    """Those that remove the most come first."""
    savings = {
        (node, other): len(node.text(program.edits).strip())
        - len(other.text(program.edits).strip())
        for node in program.nodes()
        for other in _replacements(node, program)
        if (node, _identity(other)) not in tried
    }
    useful = (edit for edit, saving in savings.items() if saving > 0)
    return sorted(useful, key=savings.__getitem__, reverse=True)


def _identity(replacement: Node) -> str:
    return f"{replacement.number} {replacement.template}"


def shrink(program: Program, failing: Callable[[Sequence[Program]], set[str]]) -> Iterator[Program]:
    """Yield ever smaller programs. `failing` gives the names of those that show the fault."""
    tried: set[tuple[Node, str]] = set()
    promising: list[Edit] = []
    while edits := _untried_edits(program, tried)[:CANDIDATES_AT_ONCE]:
        # What worked apart in the last batch will usually work together.
        trials = [promising] * bool(promising) + [[edit] for edit in edits]
        candidates = [
            replace(program, name=f"{program.name}_{i}", edits={**program.edits, **dict(trial)})
            for i, trial in enumerate(trials)
        ]
        names = failing(candidates)
        kept = [trial for trial, c in zip(trials, candidates, strict=True) if c.name in names]
        tried |= {(node, _identity(other)) for node, other in edits if [(node, other)] not in kept}
        if kept:
            program = replace(program, edits={**program.edits, **dict(kept[0])})
            yield program
        promising = [edit for trial in reversed(kept[1:]) for edit in trial]
