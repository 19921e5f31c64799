"""Boxes give way to their numbers."""

from tests.unit.jit.graphs import assert_becomes


def test_a_box_that_only_a_state_needs_is_described_there():
    assert_becomes(
        "unboxing",
        """
        b0:
          v0:I = parameter
          v1:L = call @2M v0
          v2:L = boxed[3] v1 v0
          goto -> b1
        b1 <- b0 b1:
          v3:L = phi v2 v7
          v4:I = getfield_I[8] v3
          guard v4 {0@1 0=v3}
          v5:I = iadd v4 1
          v6:L = call @2M v5
          v7:L = boxed[3] v6 v5
          goto -> b1
        """,
        """
        b0:
          v0:I = parameter
          v1:L = call @2M v0
          v2:L = boxed[3] v1 v0
          goto -> b1
        b1 <- b0 b1:
          v3:L = phi v2 v7
          v4:I = phi v0 v5
          guard v4 {0@1 0=#0; new 3 length=-2 I0=v4}
          v5:I = iadd v4 1
          v6:L = call @2M v5
          v7:L = boxed[3] v6 v5
          goto -> b1
        """,
    )


def test_boxes_that_may_be_one_object_stay():
    assert_becomes(
        "unboxing",
        """
        b0:
          v0:I = parameter
          v1:L = call @2M v0
          v2:L = boxed[3] v1 v0
          goto -> b1
        b1 <- b0 b1:
          v3:L = phi v2 v7
          v4:I = getfield_I[8] v3
          guard v4 {0@1 0=v3 1=v2}
          v5:I = iadd v4 1
          v6:L = call @2M v5
          v7:L = boxed[3] v6 v5
          goto -> b1
        """,
        """
        b0:
          v0:I = parameter
          v1:L = call @2M v0
          v2:L = boxed[3] v1 v0
          goto -> b1
        b1 <- b0 b1:
          v3:L = phi v2 v7
          v4:I = phi v0 v5
          guard v4 {0@1 0=v3 1=v2}
          v5:I = iadd v4 1
          v6:L = call @2M v5
          v7:L = boxed[3] v6 v5
          goto -> b1
        """,
    )
