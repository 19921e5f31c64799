"""What is the same in every turn leaves the loop, if that is safe."""

from tests.unit.jit.graphs import assert_becomes, assert_unchanged


def test_a_check_and_the_load_behind_it_leave():
    assert_becomes(
        "hoisting",
        """
        b0:
          v0:L = parameter
          v1:I = parameter[1]
          loop_entry {0@1 0=v0 1=v1}
          goto -> b1
        b1 <- b0 b2:
          v2:I = phi 0 v6
          v3:I = if_icmplt v2 v1
          branch v3 -> b2 b3
        b2 <- b1:
          v4:I = is_null v0
          guard v4 {0@2 0=v0 2=v2}
          v5:I = getfield_I[8] v0
          putstatic_I[1] v5
          v6:I = iadd v2 1
          poll
          goto -> b1
        b3 <- b1:
          return
        """,
        """
        b0:
          v0:L = parameter
          v1:I = parameter[1]
          loop_entry {0@1 0=v0 1=v1}
          v2:I = is_null v0
          guard v2 {0@1 0=v0 1=v1; hoisted}
          v3:I = getfield_I[8] v0
          goto -> b1
        b1 <- b0 b2:
          v4:I = phi 0 v6
          v5:I = if_icmplt v4 v1
          branch v5 -> b2 b3
        b2 <- b1:
          putstatic_I[1] v3
          v6:I = iadd v4 1
          poll
          goto -> b1
        b3 <- b1:
          return
        """,
    )


def test_a_load_of_what_the_loop_stores_stays():
    assert_becomes(
        "hoisting",
        """
        b0:
          v0:L = parameter
          v1:I = parameter[1]
          loop_entry {0@1 0=v0 1=v1}
          goto -> b1
        b1 <- b0 b2:
          v2:I = phi 0 v6
          v3:I = if_icmplt v2 v1
          branch v3 -> b2 b3
        b2 <- b1:
          v4:I = is_null v0
          guard v4 {0@2 0=v0 2=v2}
          v5:I = getfield_I[8] v0
          putfield_I[8] v0 v2
          v6:I = iadd v2 1
          poll
          goto -> b1
        b3 <- b1:
          return
        """,
        """
        b0:
          v0:L = parameter
          v1:I = parameter[1]
          loop_entry {0@1 0=v0 1=v1}
          v2:I = is_null v0
          guard v2 {0@1 0=v0 1=v1; hoisted}
          goto -> b1
        b1 <- b0 b2:
          v3:I = phi 0 v6
          v4:I = if_icmplt v3 v1
          branch v4 -> b2 b3
        b2 <- b1:
          v5:I = getfield_I[8] v0
          putfield_I[8] v0 v3
          v6:I = iadd v3 1
          poll
          goto -> b1
        b3 <- b1:
          return
        """,
    )


def test_a_load_stays_behind_the_test_that_makes_it_safe():
    assert_becomes(
        "hoisting",
        """
        b0:
          v0:L = parameter
          v1:I = parameter[1]
          loop_entry {0@1 0=v0 1=v1}
          goto -> b1
        b1 <- b0 b2:
          v2:I = phi 0 v5
          v3:I = is_null v0
          branch v3 -> b3 b2
        b2 <- b1:
          v4:I = getfield_I[8] v0
          putstatic_I[1] v4
          v5:I = iadd v2 1
          poll
          goto -> b1
        b3 <- b1:
          return
        """,
        """
        b0:
          v0:L = parameter
          v1:I = parameter[1]
          loop_entry {0@1 0=v0 1=v1}
          v2:I = is_null v0
          goto -> b1
        b1 <- b0 b2:
          v3:I = phi 0 v5
          branch v2 -> b3 b2
        b2 <- b1:
          v4:I = getfield_I[8] v0
          putstatic_I[1] v4
          v5:I = iadd v3 1
          poll
          goto -> b1
        b3 <- b1:
          return
        """,
    )


def test_no_check_leaves_once_that_has_failed():
    assert_becomes(
        "hoisting",
        """
        b0:
          v0:L = parameter
          v1:I = parameter[1]
          goto -> b1
        b1 <- b0 b2:
          v2:I = phi 0 v6
          v3:I = if_icmplt v2 v1
          branch v3 -> b2 b3
        b2 <- b1:
          v4:I = is_null v0
          guard v4 {0@2 0=v0 2=v2}
          v5:I = getfield_I[8] v0
          v6:I = iadd v2 1
          poll
          goto -> b1
        b3 <- b1:
          return
        """,
        """
        b0:
          v0:L = parameter
          v1:I = parameter[1]
          v2:I = is_null v0
          goto -> b1
        b1 <- b0 b2:
          v3:I = phi 0 v6
          v4:I = if_icmplt v3 v1
          branch v4 -> b2 b3
        b2 <- b1:
          guard v2 {0@2 0=v0 2=v3}
          v5:I = getfield_I[8] v0
          v6:I = iadd v3 1
          poll
          goto -> b1
        b3 <- b1:
          return
        """,
    )


def test_an_element_stays_behind_a_branch_on_its_index():
    graph = """
        b0:
          v0:L = parameter
          v1:I = parameter[1]
          v2:I = arraylength v0
          v3:I = below v1 v2
          loop_entry {0@1 0=v0 1=v1}
          goto -> b1
        b1 <- b0 b2:
          branch v3 -> b2 b3
        b2 <- b1:
          v4:I = iaload v0 v1
          putstatic_I[1] v4
          poll
          goto -> b1
        b3 <- b1:
          return
        """
    assert_unchanged("hoisting", graph)
