"""Memory is fetched ahead of recursive walks of trees."""

import pytest

from tests.unit.jit.graphs import assert_becomes, assert_unchanged

WALK = """
b0:
  v0:L = parameter{prefetches}
  v1:L = getfield_L[8] v0
  v2:L = getfield_L[12] v1
  recurse v1
  recurse {second}
  return
"""


def test_a_parameter_whose_parts_are_walked_is_fetched_ahead():
    prefetches = "\n  prefetch[256] v0\n  prefetch[1024] v0"
    assert_becomes(
        "prefetching",
        WALK.format(prefetches="", second="v2"),
        WALK.format(prefetches=prefetches, second="v2"),
    )


@pytest.mark.parametrize("second", ["v0", "@2"])
def test_one_descent_is_no_tree(second):
    assert_unchanged("prefetching", WALK.format(prefetches="", second=second))
