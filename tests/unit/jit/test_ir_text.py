"""IR text survives parsing and printing."""

import pytest

from pyjvm.jit.ir_text import format_graph, parse_graph

EVERYTHING = """\
b0:
  v0:D = parameter[2]
  v1:L = call @3M @4 null -5 7J 1065353216F v0 !covered !caught
  guard[1] v1 {0@4 1=#0; 2@9 0=v0; new 5 length=2 locks=1 L1=#0; hoisted}
  switch 1 10 -> b1 b2
b1 <- b0:
  deoptimize {0@1}
b2 <- b0:
  return"""


def test_every_kind_of_constant_state_and_flag():
    assert format_graph(parse_graph(EVERYTHING)) == EVERYTHING


def test_names_are_free_and_printing_numbers_them():
    graph = parse_graph("start:\n  x:I = parameter\n  return x")
    assert format_graph(graph) == "b0:\n  v0:I = parameter\n  return v0"


def test_a_line_that_is_no_node_is_named():
    with pytest.raises(ValueError, match=r"not a node: = ="):
        parse_graph("b0:\n  = =")
