"""The generators that turn the tables into the loop, the stubs and the shared headers."""

import pytest

from builder.generators import loop, structs
from builder.paths import CC
from builder.stubs.extraction import compile_stubs, shorten_jumps
from builder.stubs.processors import PROCESSORS
from pyjvm.opcodes.operations import BY_NAME
from pyjvm.opcodes.variants import Variant


def test_a_case_of_the_loop():
    arguments = "thread, fp, pc.k, pc.b, from_bits_I(word), from_bits_I(pc.k)"
    assert list(loop.case(Variant(BY_NAME["idiv"], 5))) == [
        "LABEL(case_idiv_5)",
        f"REQUIRE(can_idiv({arguments}))",
        f"word = to_bits_I(do_idiv({arguments}))",
        "slot(fp, pc.c).bits = word",
        "pc += 1",
        "DISPATCH(pc)",
    ]


def test_a_pxd_block_becomes_a_header():
    block = """\
    ctypedef struct Node
    enum:
        FIRST = 1  # a comment
        SECOND

    ctypedef struct Node:
        bint (*visit)(
            Node* node, int depth,
        ) noexcept nogil
        u8 marks[2]
"""
    assert structs.header(block, ["types.h"]).splitlines() == [
        "#pragma once",
        '#include "types.h"',
        "enum {FIRST = 1, SECOND};",
        "typedef struct Node Node;",
        "struct Node {",
        "    int (*visit)( Node* node, int depth);",
        "    u8 marks[2];",
        "};",
    ]


@pytest.mark.parametrize(
    ("processor", "before", "after"),
    [
        (
            "x86_64",
            "\tje\t.L1\n\tjmp\tHOLE_NEXT\n.L1:\n\tjmp\tHOLE_COLD\n",
            "\tje\tHOLE_COLD\n\tjmp\tHOLE_NEXT\n",
        ),
        (
            "aarch64",
            "\tcbnz\tx0, .L1\n\tb\tHOLE_COLD\n.L1:\n\tret\n",
            "\tcbz\tx0, HOLE_COLD\n\tret\n",
        ),
        (
            "aarch64",
            "\ttbnz\tw0, #31, .L1\n\tret\n.L1:\n\tb\tHOLE_COLD\n",
            "\ttbnz\tw0, #31, .L1\n\tret\n.L1:\n\tb\tHOLE_COLD\n",
        ),
    ],
)
def test_branches_go_straight_to_holes_that_they_can_reach(processor, before, after):
    assert shorten_jumps(before, PROCESSORS[processor]) == after


def test_the_jump_to_the_next_stub_is_cut_off():
    source = "void HOLE_NEXT(void); void stub_nothing(void) { HOLE_NEXT(); }"
    stub = compile_stubs(source, CC, [])["nothing"]
    assert (stub.code, stub.holes) == (b"", ())


@pytest.mark.parametrize(
    ("body", "message"),
    [("other(); ", "refers to 'other'"), ("HOLE_NEXT(); other();", "did not turn")],
)
def test_a_stub_that_cannot_be_copied_is_refused(body, message):
    source = f"void HOLE_NEXT(void), other(void); void stub_bad(void) {{ {body} }}"
    with pytest.raises(ValueError, match=message):
        compile_stubs(source, CC, [])
