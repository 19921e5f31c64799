"""Runs a pass on IR text."""

from textwrap import dedent

from pyjvm.jit.ir_text import format_graph, parse_graph
from pyjvm.jit.pipeline import PASSES
from pyjvm.jit.request import Facts, Request


def assert_becomes(name: str, before: str, after: str) -> None:
    graph = parse_graph(before)
    assert format_graph(graph) == dedent(before).strip(), "the text must survive parsing"
    facts = Facts(Request(root=1))
    facts.symbols += range(2, 10)  # link slots that the VM says nothing about
    PASSES[name](graph, facts)
    assert format_graph(graph) == dedent(after).strip()
    assert format_graph(parse_graph(after)) == dedent(after).strip()


def assert_unchanged(name: str, text: str) -> None:
    assert_becomes(name, text, text)
