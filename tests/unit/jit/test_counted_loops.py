"""Bounds checks and polls leave loops that count."""

from tests.unit.jit.graphs import assert_becomes, assert_unchanged


def test_a_loop_over_a_whole_array_needs_no_check():
    assert_becomes(
        "counted_loops",
        """
        b0:
          v0:L = parameter
          v1:I = parameter[1]
          loop_entry {0@1 0=v0 1=v1}
          goto -> b1
        b1 <- b0 b2:
          v2:I = phi 0 v5
          v3:I = if_icmplt v2 v1
          branch v3 -> b2 b3
        b2 <- b1:
          v4:I = below v2 v1
          guard[1] v4 {0@2 2=v2}
          iastore v0 v2 7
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
          v2:J = i2l v1
          v3:J = ladd v2 -1J
          goto -> b1
        b1 <- b0 b2:
          v4:J = phi 0J v11
          v5:I = l2i v4
          v6:J = ladd v4 0J
          v7:I = if_icmplt v5 v1
          v8:I = if_lcmplt v4 v2
          branch v8 -> b2 b3
        b2 <- b1:
          v9:I = below v5 v1
          iastore v0 v6 7
          v10:I = iadd v5 1
          v11:J = ladd v4 1J
          goto -> b1
        b3 <- b1:
          return
        """,
    )


def test_an_offset_index_is_checked_once_ahead():
    assert_becomes(
        "counted_loops",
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
          v4:I = iadd v2 -1
          v5:I = below v4 10
          guard[1] v5 {0@2 2=v2}
          iastore v0 v4 7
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
          v2:J = i2l v1
          v3:J = ladd v2 -1J
          v4:J = ladd v3 -1J
          v5:I = spans -1J v4 10J
          guard[1] v5 {0@1 0=v0 1=v1; hoisted}
          goto -> b1
        b1 <- b0 b2:
          v6:J = phi 0J v15
          v7:I = l2i v6
          v8:J = ladd v6 0J
          v9:J = ladd v6 -1J
          v10:I = if_icmplt v7 v1
          v11:I = if_lcmplt v6 v2
          branch v11 -> b2 b3
        b2 <- b1:
          v12:I = iadd v7 -1
          v13:I = below v12 10
          iastore v0 v9 7
          v14:I = iadd v7 1
          v15:J = ladd v6 1J
          goto -> b1
        b3 <- b1:
          return
        """,
    )


def test_a_counter_that_could_overflow_is_checked_ahead():
    assert_becomes(
        "counted_loops",
        """
        b0:
          v0:L = parameter
          v1:I = parameter[1]
          loop_entry {0@1 0=v0 1=v1}
          goto -> b1
        b1 <- b0 b2:
          v2:I = phi 0 v4
          v3:I = if_icmplt v1 v2
          branch v3 -> b3 b2
        b2 <- b1:
          putstatic_I[1] v2
          v4:I = iadd v2 1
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
          v2:J = i2l v1
          v3:J = ladd v2 1J
          v4:I = l2i v3
          v5:J = i2l v4
          v6:I = if_lcmpeq v3 v5
          guard[1] v6 {0@1 0=v0 1=v1; hoisted}
          goto -> b1
        b1 <- b0 b4:
          v7:J = phi 0J v10
          v8:J = ladd v7 16384J
          v9:J = Math_min_JJ v8 v2
          goto -> b2
        b2 <- b1 b5:
          v10:J = phi v7 v18
          v11:I = l2i v10
          v12:J = ladd v10 0J
          v13:I = if_icmplt v1 v11
          v14:I = if_lcmplt v2 v10
          v15:I = if_lcmplt v9 v10
          branch v15 -> b3 b5
        b3 <- b2:
          v16:I = if_lcmplt v2 v10
          branch v16 -> b6 b4
        b4 <- b3:
          poll
          goto -> b1
        b5 <- b2:
          putstatic_I[1] v11
          v17:I = iadd v11 1
          v18:J = ladd v10 1J
          goto -> b2
        b6 <- b3:
          return
        """,
    )


def test_a_counter_that_moves_away_from_its_limit_is_left_alone():
    assert_unchanged(
        "counted_loops",
        """
        b0:
          v0:L = parameter
          v1:I = parameter[1]
          loop_entry {0@1 0=v0 1=v1}
          goto -> b1
        b1 <- b0 b2:
          v2:I = phi 0 v4
          v3:I = if_icmplt v2 v1
          branch v3 -> b2 b3
        b2 <- b1:
          putstatic_I[1] v2
          v4:I = iadd v2 -1
          poll
          goto -> b1
        b3 <- b1:
          return
        """,
    )


def test_an_iterator_counts_up_to_its_end():
    assert_becomes(
        "counted_loops",
        """
        b0:
          v0:L = parameter
          v1:I = parameter[1]
          loop_entry {0@1 0=v0 1=v1}
          goto -> b1
        b1 <- b0 b2:
          v2:I = phi 0 v5
          v3:I = if_icmpeq v2 v1
          branch v3 -> b3 b2
        b2 <- b1:
          v4:I = below v2 v1
          guard[1] v4 {0@2 2=v2}
          iastore v0 v2 7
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
          v2:I = if_icmplt v1 0
          guard v2 {0@1 0=v0 1=v1; hoisted}
          v3:J = i2l v1
          v4:J = ladd v3 -1J
          goto -> b1
        b1 <- b0 b2:
          v5:J = phi 0J v13
          v6:I = l2i v5
          v7:J = ladd v5 0J
          v8:I = if_icmpeq v6 v1
          v9:I = if_icmplt v6 v1
          v10:I = if_lcmplt v5 v3
          branch v10 -> b2 b3
        b2 <- b1:
          v11:I = below v6 v1
          iastore v0 v7 7
          v12:I = iadd v6 1
          v13:J = ladd v5 1J
          goto -> b1
        b3 <- b1:
          return
        """,
    )
