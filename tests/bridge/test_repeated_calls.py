"""A later call takes shortcuts that the first one does not, and must do the same."""

import array

import numpy
import pytest

ROUNDS = 3


class Listener:
    def one(self, value):
        return value


def test_overloads_follow_the_kind_of_each_argument(calls):
    cases = [
        ([1], "List"),
        ({1: 2}, "Map"),
        (b"a", "byte[]"),
        (bytearray(1), "byte[]"),
        (numpy.zeros(2), "double[]"),
        (numpy.zeros(2, "int32"), "int[]"),
        (array.array("i"), "int[]"),
        (numpy.zeros((2, 2)), "double[][]"),
        (lambda: 1, "Supplier"),
        (lambda a: 1, "UnaryOperator"),
        (lambda a, b: 1, "BinaryOperator"),
        (Listener().one, "UnaryOperator"),
    ]
    for value, expected in cases * ROUNDS:
        assert [calls.pick(value) for _ in range(ROUNDS)] == [expected] * ROUNDS


def test_the_items_of_a_list_choose_the_array(vm):
    show = vm.load("java.util.Arrays").toString
    side = vm.load("fixtures.Calls").Colour.RED
    cases = [[1], [2**40], [1, 0.5], [True], ["ab", None], [side], [side, 1]]
    texts = ["[1]", f"[{2**40}]", "[1.0, 0.5]", "[true]", "[ab, null]", "[RED]", "[RED, 1]"]
    for items, text in [*zip(cases, texts, strict=True)] * ROUNDS:
        assert [show(items), show(tuple(items))] == [text, text]


def test_misfits_are_still_refused(vm):
    wrap = vm.load("java.nio.IntBuffer").wrap
    optional = vm.load("java.util.Optional").of(1)
    for _ in range(ROUNDS):
        assert wrap([7]).get() == 7 and optional.map(lambda x: x + 1).get() == 2
        with pytest.raises(TypeError, match="suits none of"):
            wrap([1.5])
        with pytest.raises(OverflowError):
            wrap([2**40])
        with pytest.raises(TypeError, match="suits none of"):
            optional.map(lambda: 1)


def test_writes_come_back_and_aliases_stay_aliases(vm):
    arrays, system = vm.load("java.util.Arrays"), vm.load("java.lang.System")
    shared = vm.array("double", 2)
    for _ in range(ROUNDS):
        values = numpy.array([4.0, 3, 2, 1])
        arrays.sort(values[::2])
        assert values.tolist() == [2, 3, 4, 1]
        system.arraycopy(values, 0, values, 1, 3)
        assert values.tolist() == [2, 2, 3, 4]
        values.flags.writeable = False
        arrays.fill(values, 0.0)
        assert values.tolist() == [2, 2, 3, 4]
        assert vm.load("fixtures.Calls").same(numpy.asarray(shared)) is shared


def test_a_list_goes_in_though_lists_are_converted_coming_out(vm, calls):
    vm.convert_results("java.util.List", list)
    try:
        assert [calls.same([1, [2]]) for _ in range(ROUNDS)] == [[1, [2]]] * ROUNDS
    finally:
        vm.convert_results("java.util.List", None)
