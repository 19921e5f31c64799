"""A loop that can collect uses the references of the arrays that it indexes."""

import pytest

from pyjvm.jit.base_pointers import keep_base_pointers
from pyjvm.jit.ir_text import format_graph, parse_graph

LOOP = """\
b0:
  v0:L = parameter
  goto -> b1
b1 <- b0 b1:
  v1:J = phi 0J v2
  iastore v0 v1 0
  v2:J = ladd v1 1J
{}  goto -> b1"""


@pytest.mark.parametrize(("before", "after"), [("  poll\n", "  poll\n  keep v0\n"), ("", "")])
def test_only_where_it_can_collect(before, after):
    graph = parse_graph(LOOP.format(before))
    keep_base_pointers(graph)
    assert format_graph(graph) == LOOP.format(after)
