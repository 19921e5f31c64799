"""Stores mark no card for null, and test it first in code that synchronises."""

import pytest

from tests.unit.jit.graphs import assert_becomes, assert_unchanged


def code(*lines):
    return "\n  ".join(["b0:", "v0:L = parameter", *lines, "return"])


def test_null_needs_no_card():
    assert_becomes(
        "card_marks",
        code("putfield_L[8] v0 null", "aastore v0 1 null"),
        code("initialize_field_L[8] v0 null", "initialize_element_L v0 1 null"),
    )


@pytest.mark.parametrize("line", ["lock v0", "v1:I = Unsafe_getAndAddInt_LLJI v0 v0 8J 1"])
def test_code_that_synchronises_tests_the_card_first(line):
    assert_becomes(
        "card_marks",
        code(line, "putfield_L[8] v0 v0"),
        code(line, "shared_putfield_L[8] v0 v0"),
    )


def test_other_code_just_marks_it():
    assert_unchanged("card_marks", code("putfield_L[8] v0 v0"))
