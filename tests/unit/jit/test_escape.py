"""Objects are taken apart until they escape."""

from tests.unit.jit.graphs import assert_becomes, assert_unchanged


def test_fields_and_locks_become_values_and_states_describe_them():
    assert_becomes(
        "escape",
        """
        b0:
          v0:I = parameter
          v1:L = new[1]
          lock v1
          putfield_I[8] v1 v0
          guard v0 {0@4 1=v1 2=v1}
          v2:I = getfield_I[8] v1
          unlock v1
          return v2
        """,
        """
        b0:
          v0:I = parameter
          guard v0 {0@4 1=#0 2=#0; new 1 locks=1 I8=v0}
          return v0
        """,
    )


def test_an_object_is_made_only_on_the_path_where_it_escapes():
    assert_becomes(
        "escape",
        """
        b0:
          v0:I = parameter
          v1:L = new[1]
          putfield_B[8] v1 v0
          branch v0 -> b1 b2
        b1 <- b0:
          return v1
        b2 <- b0:
          return null
        """,
        """
        b0:
          v0:I = parameter
          v1:I = i2b v0
          branch v0 -> b1 b2
        b1 <- b0:
          v2:L = new[1]
          initialize_field_B[8] v2 v1
          publish v2
          return v2
        b2 <- b0:
          return null
        """,
    )


def test_a_field_that_a_loop_changes_becomes_a_phi():
    assert_becomes(
        "escape",
        """
        b0:
          v0:L = new[1]
          goto -> b1
        b1 <- b0 b2:
          v1:I = getfield_I[8] v0
          v2:I = if_icmplt v1 10
          branch v2 -> b2 b3
        b2 <- b1:
          v3:I = iadd v1 1
          putfield_I[8] v0 v3
          goto -> b1
        b3 <- b1:
          return v1
        """,
        """
        b0:
          goto -> b1
        b1 <- b0 b2:
          v0:I = phi 0 v2
          v1:I = if_icmplt v0 10
          branch v1 -> b2 b3
        b2 <- b1:
          v2:I = iadd v0 1
          goto -> b1
        b3 <- b1:
          return v0
        """,
    )


def test_an_object_that_escapes_in_a_loop_is_made_once_before_it():
    assert_becomes(
        "escape",
        """
        b0:
          v0:L = new[1]
          goto -> b1
        b1 <- b0 b1:
          putstatic_L[2] v0
          goto -> b1
        """,
        """
        b0:
          v0:L = new[1]
          publish v0
          goto -> b1
        b1 <- b0 b1:
          putstatic_L[2] v0
          goto -> b1
        """,
    )


def test_an_allocation_does_not_move_under_a_handler():
    assert_unchanged(
        "escape",
        """
        b0:
          v0:L = new[1]
          putfield_I[8] v0 1
          call @2M v0 {0@3} !covered
          return
        """,
    )


def test_an_object_that_refers_to_itself_stays():
    assert_unchanged(
        "escape",
        """
        b0:
          v0:L = new[1]
          putfield_L[8] v0 v0
          return v0
        """,
    )


def test_an_object_that_each_turn_replaces_is_made_only_after_the_loop():
    assert_becomes(
        "escape",
        """
        b0:
          v0:L = new[1]
          putfield_I[8] v0 5
          goto -> b1
        b1 <- b0 b2:
          v1:L = phi v0 v4
          v2:I = getfield_I[8] v1
          branch v2 -> b2 b3
        b2 <- b1:
          v3:I = iadd v2 -1
          v4:L = new[1]
          putfield_I[8] v4 v3
          goto -> b1
        b3 <- b1:
          return v1
        """,
        """
        b0:
          goto -> b1
        b1 <- b0 b2:
          v0:I = phi 5 v1
          branch v0 -> b2 b3
        b2 <- b1:
          v1:I = iadd v0 -1
          goto -> b1
        b3 <- b1:
          v2:L = new[1]
          initialize_field_I[8] v2 v0
          publish v2
          return v2
        """,
    )


def test_a_phi_stays_if_its_first_object_is_used_again():
    assert_becomes(
        "escape",
        """
        b0:
          v0:L = new[1]
          putfield_I[8] v0 5
          goto -> b1
        b1 <- b0 b2:
          v1:L = phi v0 v4
          v2:I = getfield_I[8] v1
          branch v2 -> b2 b3
        b2 <- b1:
          v3:I = iadd v2 -1
          v4:L = new[1]
          putfield_I[8] v4 v3
          goto -> b1
        b3 <- b1:
          putstatic_L[2] v0
          return v1
        """,
        """
        b0:
          v0:L = new[1]
          initialize_field_I[8] v0 5
          publish v0
          goto -> b1
        b1 <- b0 b2:
          v1:L = phi v0 v4
          v2:I = getfield_I[8] v1
          branch v2 -> b2 b3
        b2 <- b1:
          v3:I = iadd v2 -1
          v4:L = new[1]
          initialize_field_I[8] v4 v3
          publish v4
          goto -> b1
        b3 <- b1:
          putstatic_L[2] v0
          return v1
        """,
    )


def test_a_phi_stays_if_each_object_refers_to_the_last():
    assert_becomes(
        "escape",
        """
        b0:
          v0:L = new[1]
          putfield_I[8] v0 5
          goto -> b1
        b1 <- b0 b2:
          v1:L = phi v0 v4
          v2:I = getfield_I[8] v1
          branch v2 -> b2 b3
        b2 <- b1:
          v3:I = iadd v2 -1
          v4:L = new[1]
          putfield_I[8] v4 v3
          putfield_L[12] v4 v1
          goto -> b1
        b3 <- b1:
          return v1
        """,
        """
        b0:
          v0:L = new[1]
          initialize_field_I[8] v0 5
          publish v0
          goto -> b1
        b1 <- b0 b2:
          v1:L = phi v0 v4
          v2:I = getfield_I[8] v1
          branch v2 -> b2 b3
        b2 <- b1:
          v3:I = iadd v2 -1
          v4:L = new[1]
          initialize_field_I[8] v4 v3
          initialize_field_L[12] v4 v1
          publish v4
          goto -> b1
        b3 <- b1:
          return v1
        """,
    )


def test_a_node_of_a_tree_is_made_before_its_children():
    assert_unchanged(
        "escape",
        """
        b0:
          v0:I = parameter
          v1:L = new[1]
          v2:L = recurse v0
          putfield_L[8] v1 v2
          return v1
        """,
    )


def test_a_holder_of_a_recursive_result_goes_if_it_does_not_escape():
    assert_becomes(
        "escape",
        """
        b0:
          v0:I = parameter
          v1:L = new[1]
          v2:L = recurse v0
          putfield_L[8] v1 v2
          v3:L = getfield_L[8] v1
          return v3
        """,
        """
        b0:
          v0:I = parameter
          v1:L = recurse v0
          return v1
        """,
    )
