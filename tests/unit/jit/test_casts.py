"""The test of a receiver's class comes ahead of its cast."""

from tests.unit.jit.graphs import assert_becomes, assert_unchanged


def test_the_test_takes_the_state_of_the_cast():
    assert_becomes(
        "casts",
        """
        b0:
          v0:L = parameter
          v1:I = castable[2] v0
          guard[1] v1 {0@1 0=v0}
          putstatic_I[4] 1
          v2:I = has_class[3] v0
          guard[1] v2 {0@2 0=v0}
          return
        """,
        """
        b0:
          v0:L = parameter
          v1:I = castable[2] v0
          v2:I = is_null v0
          guard v2 {0@1 0=v0}
          v3:I = has_class[3] v0
          guard[1] v3 {0@1 0=v0}
          v4:I = castable[2] v0
          guard[1] v4 {0@1 0=v0}
          putstatic_I[4] 1
          v5:I = has_class[3] v0
          guard[1] v5 {0@2 0=v0}
          return
        """,
    )


def test_nothing_moves_ahead_of_a_gate():
    assert_unchanged(
        "casts",
        """
        b0:
          v0:L = parameter
          v1:I = castable[2] v0
          guard[1] v1 {0@1 0=v0}
          v2:I = is_open[4]
          guard[1] v2 {0@2 0=v0}
          v3:I = has_class[3] v0
          guard[1] v3 {0@2 0=v0}
          return
        """,
    )
