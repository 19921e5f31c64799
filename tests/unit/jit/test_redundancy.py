"""Values, checks and loads that are already known go; others stay."""

from pyjvm.tiering.protocol import Limit
from tests.unit.jit.graphs import assert_becomes, assert_unchanged


def test_a_repeated_check_and_load_go():
    assert_becomes(
        "redundancy",
        """
        b0:
          v0:L = parameter
          v1:I = is_null v0
          guard v1 {0@1 0=v0}
          v2:I = getfield_I[8] v0
          v3:I = is_null v0
          guard v3 {0@2 0=v0}
          v4:I = getfield_I[8] v0
          v5:I = iadd v2 v4
          return v5
        """,
        """
        b0:
          v0:L = parameter
          v1:I = is_null v0
          guard v1 {0@1 0=v0}
          v2:I = getfield_I[8] v0
          v3:I = iadd v2 v2
          return v3
        """,
    )


def test_a_store_through_another_reference_or_a_call_may_change_a_field():
    assert_becomes(
        "redundancy",
        """
        b0:
          v0:L = parameter
          v1:L = parameter[1]
          putfield_I[8] v0 1
          putfield_I[8] v1 2
          v2:I = getfield_I[8] v0
          v3:I = getfield_I[8] v1
          call @1M v2 v3
          v4:I = getfield_I[8] v1
          return v4
        """,
        """
        b0:
          v0:L = parameter
          v1:L = parameter[1]
          putfield_I[8] v0 1
          putfield_I[8] v1 2
          v2:I = getfield_I[8] v0
          call @1M v2 2
          v3:I = getfield_I[8] v1
          return v3
        """,
    )


def test_a_narrow_field_does_not_give_back_what_was_stored():
    assert_unchanged(
        "redundancy",
        """
        b0:
          v0:L = parameter
          putfield_B[8] v0 300
          v1:I = getfield_B[8] v0
          return v1
        """,
    )


def test_constants_wrap_and_decide_branches():
    assert_becomes(
        "redundancy",
        """
        b0:
          v0:I = iadd 2147483647 1
          v1:I = if_icmplt v0 0
          branch v1 -> b1 b2
        b1 <- b0:
          goto -> b3
        b2 <- b0:
          goto -> b3
        b3 <- b1 b2:
          v2:I = phi v0 7
          return v2
        """,
        """
        b0:
          goto -> b1
        b1 <- b0:
          goto -> b2
        b2 <- b1:
          return -2147483648
        """,
    )


def test_a_call_leaves_a_trusted_field_alone():
    load = f"getfield_I[{1 << Limit.TRUSTED_BIT | 8}] v0"
    start = f"b0:\n  v0:L = parameter\n  v1:I = {load}\n  call @1M v1\n"
    assert_becomes("redundancy", f"{start}  v2:I = {load}\n  return v2", f"{start}  return v1")
