"""Small arrays that do not escape go on the stack."""

import pytest

from tests.unit.jit.graphs import assert_becomes, assert_unchanged


def test_stores_mark_no_card_and_states_copy_the_array():
    assert_becomes(
        "stack_allocation",
        """
        b0:
          v0:I = parameter
          v1:L = new_array[1] 4
          aastore v1 v0 @2
          deoptimize {0@5 0=v0 1=v1 2=v1}
        """,
        """
        b0:
          v0:I = parameter
          v1:L = stack_array[1] 4
          initialize_element_L v1 v0 @2
          deoptimize {0@5 0=v0 1=#0 2=#0; new 1 length=4 A0=v1}
        """,
    )


@pytest.mark.parametrize(
    ("length", "use"),
    [
        ("4", "call @2M v1"),
        ("4", "aastore v1 v0 v1"),
        ("4", "lock v1"),
        ("v0", "iastore v1 v0 1"),
        ("1000", "iastore v1 v0 1"),
    ],
)
def test_others_stay_in_the_heap(length, use):
    text = f"b0:\n  v0:I = parameter\n  v1:L = new_array[1] {length}\n  {use}\n  return"
    assert_unchanged("stack_allocation", text)
