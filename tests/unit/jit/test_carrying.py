"""A field that a loop updates is loaded only before it."""

from tests.unit.jit.graphs import assert_becomes, assert_unchanged


def test_the_stored_value_goes_round_the_loop():
    assert_becomes(
        "carrying",
        """
        b0:
          v0:L = parameter
          v1:L = parameter[1]
          goto -> b1
        b1 <- b0 b2:
          v2:I = getfield_I[8] v0
          v3:I = if_icmplt v2 9
          branch v3 -> b2 b3
        b2 <- b1:
          v4:I = iadd v2 1
          putfield_I[8] v0 v4
          poll
          goto -> b1
        b3 <- b1:
          return v2
        """,
        """
        b0:
          v0:L = parameter
          v1:L = parameter[1]
          v2:I = getfield_I[8] v0
          goto -> b1
        b1 <- b0 b2:
          v3:I = phi v2 v5
          v4:I = if_icmplt v3 9
          branch v4 -> b2 b3
        b2 <- b1:
          v5:I = iadd v3 1
          putfield_I[8] v0 v5
          poll
          goto -> b1
        b3 <- b1:
          return v3
        """,
    )


def test_a_store_to_another_object_may_hit_the_same_field():
    assert_unchanged(
        "carrying",
        """
        b0:
          v0:L = parameter
          v1:L = parameter[1]
          goto -> b1
        b1 <- b0 b2:
          v2:I = getfield_I[8] v0
          v3:I = if_icmplt v2 9
          branch v3 -> b2 b3
        b2 <- b1:
          v4:I = iadd v2 1
          putfield_I[8] v0 v4
          putfield_I[8] v1 0
          goto -> b1
        b3 <- b1:
          return v2
        """,
    )


def test_a_call_may_change_the_field():
    assert_unchanged(
        "carrying",
        """
        b0:
          v0:L = parameter
          v1:L = parameter[1]
          goto -> b1
        b1 <- b0 b2:
          v2:I = getfield_I[8] v0
          v3:I = if_icmplt v2 9
          branch v3 -> b2 b3
        b2 <- b1:
          v4:I = iadd v2 1
          putfield_I[8] v0 v4
          call @2M
          goto -> b1
        b3 <- b1:
          return v2
        """,
    )
