"""Arrays, NumPy, and static methods as C functions."""

import array
import ctypes
import math
import subprocess
import sys

import numpy
import pytest

import pyjvm


def test_an_array_is_a_sequence(vm):
    words = vm.array("java.lang.String", ["a", None, "c"])
    words[1] = "b"
    words[::2] = "xy"
    assert (list(words), words[-1], words[1:], words.length) == (
        ["x", "b", "y"],
        "y",
        ["b", "y"],
        3,
    )
    assert [list(row) for row in vm.load("int[][]")([[1], [2, 3]])] == [[1], [2, 3]]
    assert isinstance(words, pyjvm.JavaArray)
    assert bytes(vm.array("byte", b"\xff\0")) == b"\xff\0"
    with pytest.raises(IndexError):
        words[3]
    with pytest.raises(TypeError):
        words[0] = 1
    with pytest.raises(ValueError):
        vm.array("int", -1)
    with pytest.raises(OverflowError):
        vm.array("short", [1, 2**20])


@pytest.mark.parametrize(
    ("element", "dtype"),
    {
        "boolean": "bool",
        "byte": "int8",
        "char": "uint16",
        "short": "int16",
        "int": "int32",
        "long": "int64",
        "float": "float32",
        "double": "float64",
    }.items(),
)
def test_a_whole_view_is_the_array_itself(vm, calls, element, dtype):
    original = vm.array(element, 3)
    view = numpy.asarray(original)
    assert view.dtype == dtype
    assert calls.same(view) is original
    assert calls.same(view[:2]) is not original and vm.array(element, view) is not original
    assert calls.classOf(numpy.zeros(1, dtype)) == f"{element}[]"


def test_a_view_shares_memory_and_outlives_the_vm():
    with pyjvm.JVM() as vm:
        view = numpy.asarray(vm.array("double", 100_000))
        view[:] = numpy.arange(100_000)[::-1]
        vm.collect()
        vm.load("java.util.Arrays").sort(view)
    with pyjvm.JVM() as vm:
        numpy.asarray(vm.array("double", 100_000))[:] = -1
    view += 1
    assert numpy.array_equal(view, numpy.arange(100_000) + 1)


def test_writes_to_a_copy_are_visible(vm, calls):
    plain, strided, matrix = numpy.ones(3), numpy.ones(4), numpy.ones((2, 3)).T
    integers, standard = numpy.arange(3), array.array("d", [1])
    for values in (plain, strided[::2], integers, standard):
        calls.doubleAll(values)
    calls.doubleRows(matrix)
    assert (plain.tolist(), strided.tolist()) == ([2, 2, 2], [2, 1, 2, 1])
    assert (integers.tolist(), standard.tolist()) == ([0, 2, 4], [2])
    assert matrix.tolist() == [[2, 2]] * 3
    data = bytearray(2)
    vm.load("java.io.ByteArrayInputStream")(b"ab").read(data)
    assert data == b"ab"


def test_one_buffer_given_twice_is_one_array(vm):
    values = numpy.arange(4)
    vm.load("java.lang.System").arraycopy(values, 0, values, 1, 3)
    assert values.tolist() == [0, 0, 1, 2]


def test_numpy_types_choose_overloads(vm, calls):
    values = [numpy.zeros(1, "int32"), numpy.zeros(1), numpy.zeros((1, 1)), numpy.zeros(0)]
    assert list(map(calls.pick, values)) == ["int[]", "double[]", "double[][]", "double[]"]
    scalars = [numpy.int64(1), numpy.float32(1), numpy.float64(1), numpy.True_]
    assert list(map(calls.pick, scalars)) == ["int", "float", "double", "boolean"]
    assert vm.load("java.util.Arrays").toString(numpy.arange(2)) == "[0, 1]"
    with pytest.raises(TypeError):
        vm.array("int", numpy.ones(1))


def test_other_element_types_are_converted_with_checks(vm, calls):
    arrays = vm.load("java.util.Arrays")
    assert arrays.toString(numpy.array([2**32 - 1], "uint32")) == "[4294967295]"
    assert arrays.toString(numpy.array([1.5], ">f8")) == "[1.5]"
    assert arrays.toString(numpy.array(["a", "bc"])) == "[a, bc]"
    assert list(vm.array("int", numpy.arange(2))) == [0, 1]
    assert list(vm.load("java.util.ArrayList")(numpy.arange(2))) == [0, 1]
    with pytest.raises(OverflowError):
        vm.array("int", numpy.array([2**40]))


def test_choosing_an_overload_does_not_read_the_elements(vm):
    class Unreadable(numpy.ndarray):
        def tolist(self):
            raise AssertionError

    values = numpy.array([2.0, 1.0]).view(Unreadable)
    vm.load("java.util.Arrays").sort(values)
    assert values[0] == 1


def test_numpy_is_not_imported():
    script = "import sys, pyjvm; pyjvm.JVM().array('byte', b'a'); print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"


def test_c_function(vm, calls):
    hypot = pyjvm.CFunction(vm.load("java.lang.Math").hypot)
    assert hypot.ctypes(3, 4) == 5
    with_gil = ctypes.PYFUNCTYPE(ctypes.c_double, ctypes.c_double, ctypes.c_double)
    assert with_gil(hypot.address)(5, 12) == 13
    assert f'"{hypot.signature}"' in repr(hypot.capsule)
    assert hypot.signature == "double (double, double)"
    numbers = [-1, -2, 4, 8, 16, 1, *(2**power for power in range(5, 17))]
    assert pyjvm.CFunction(calls.mixed).ctypes(*numbers) == sum(numbers)


def test_c_function_needs_one_overload_on_primitives(vm, calls):
    absolute = vm.load("java.lang.Math").abs
    assert pyjvm.CFunction(absolute, "long").ctypes(-(2**40)) == 2**40
    for method in (absolute, calls.same, calls.size, print):
        with pytest.raises(TypeError):
            pyjvm.CFunction(method)


def test_c_function_keeps_exceptions():
    with pyjvm.JVM() as vm:
        divide = pyjvm.CFunction(vm.load("java.lang.Math").floorDiv, "int", "int")
        root = pyjvm.CFunction(vm.load("java.lang.Math").sqrt).ctypes
        assert divide.ctypes(1, 0) == 0
        with pytest.raises(ArithmeticError):
            divide.check()
        divide.check()
    assert math.isnan(root(4))


def test_map(vm):
    library = vm.load("java.lang.Math")
    power = pyjvm.CFunction(library.pow)
    assert numpy.asarray(power.map(numpy.arange(4.0), 2)).tolist() == [0, 1, 4, 9]
    assert list(power.map([2, 3], vm.array("double", [3, 2]))) == [8, 9]
    with pytest.raises(ValueError):
        power.map([1, 2], [1])
    with pytest.raises(ArithmeticError):
        pyjvm.CFunction(library.floorDiv, "int", "int").map(1, [1, 0])
