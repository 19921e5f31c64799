"""What nothing needs goes."""

from tests.unit.jit.graphs import assert_becomes


def test_an_unused_object_goes_with_its_contents():
    assert_becomes(
        "dead_code",
        """
        b0:
          v0:I = parameter
          v1:I = imul v0 v0
          v2:L = new[1]
          initialize_field_I[8] v2 v1
          publish v2
          return v0
        """,
        """
        b0:
          v0:I = parameter
          return v0
        """,
    )


def test_a_frame_state_keeps_a_value():
    assert_becomes(
        "dead_code",
        """
        b0:
          v0:I = parameter
          v1:I = imul v0 v0
          v2:I = ineg v0
          deoptimize {0@3 1=v1}
        """,
        """
        b0:
          v0:I = parameter
          v1:I = imul v0 v0
          deoptimize {0@3 1=v1}
        """,
    )
