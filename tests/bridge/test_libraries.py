"""Java's objects with Python's standard library, and with SciPy."""

import abc
import gc
import math
from decimal import Decimal

import pytest
from scipy import LowLevelCallable, integrate

import pyjvm


def test_a_subclass_may_be_an_abstract_base_class(vm):
    class Source(vm.load("java.util.function.Supplier")[int], abc.ABC):
        @abc.abstractmethod
        def half(self): ...

    class Answer(Source):
        def half(self):
            return 21

        def get(self):
            return 2 * self.half()

    with pytest.raises(TypeError, match=r"get.*half"):
        Source()
    assert vm.load("java.util.Optional").empty().orElseGet(Answer()) == 42


def test_only_types_are_type_arguments(vm):
    with pytest.raises(TypeError, match="only types"):
        vm.load("java.lang.String")[3]


def test_numbers_convert_exactly(vm, calls):
    large = -(10**30) - 1
    assert int(vm.load("java.math.BigInteger")(str(large))) == large
    assert int(calls.same(Decimal(f"{large}.9"))) == large
    assert str(calls.same(Decimal("0.10"))) == "0.10"
    assert float(vm.load("java.util.concurrent.atomic.AtomicLong")(4)) == 4.0


def test_formats_and_dictionary_values(vm):
    assert f"{vm.load('java.util.ArrayList')({'a': 1}.values()):>5}" == "  [1]"


def test_scipy_integrates_a_java_method(vm):
    sine = pyjvm.CFunction(vm.load("java.lang.StrictMath").sin)
    for pointer in (sine.capsule, sine.ctypes):
        assert integrate.quad(LowLevelCallable(pointer), 0, math.pi)[0] == pytest.approx(2)


def test_a_subclass_of_int_is_given_the_value_in_a_box(vm, calls):
    class Tagged(int):
        def __init__(self, given):
            self.given = given

    vm.convert_results("java.lang.Integer", Tagged)
    try:
        found = calls.same(5)
    finally:
        vm.convert_results("java.lang.Integer", None)
    assert found == 5 and type(found.given) is int and gc.is_tracked(found)
