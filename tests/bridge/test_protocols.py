"""Java's interfaces as Python's protocols, exceptions, and pickling."""

import copy
import gc
import pickle
import subprocess
import sys
import traceback
import weakref
from collections import abc
from pathlib import Path

import pytest

import pyjvm


def test_list(vm):
    items, model = vm.load("java.util.ArrayList")(range(8)), list(range(8))
    for each in (items, model):
        each[0], each[-1] = "first", None
        each[2:4] = ["a", "b", "c"]
        del each[1], each[::4]
        each.append(2**40)
        each.insert(-1, 1.5)
        each.extend(iter("xy"))
        each.pop()
    assert list(items) == model and items == model
    assert (len(items), items[-2], items[1:4]) == (len(model), model[-2], model[1:4])
    assert list(reversed(items)) == model[::-1]
    assert "x" in items and object() not in items
    assert isinstance(items, abc.MutableSequence)
    with pytest.raises(IndexError):
        items[len(model)]


def test_map(vm):
    ages = vm.load("java.util.TreeMap")({"b": 2, "a": None})
    ages["c"] = 3
    del ages["b"]
    ages.update(d=4)
    assert dict(ages) == dict(ages.items()) == dict(ages.entrySet()) == {"a": None, "c": 3, "d": 4}
    assert (list(ages), ages.pop("d"), ages.pop("d", 0)) == (["a", "c", "d"], 4, 0)
    assert isinstance(ages, abc.MutableMapping)
    with pytest.raises(KeyError):
        ages["b"]


def test_iterators_enumerations_and_streams(vm):
    iterator = vm.load("java.util.List").of(1, 2).iterator()
    assert (next(iterator), list(iterator), next(iterator, "end")) == (1, [2], "end")
    assert list(vm.load("java.util.StringTokenizer")("a b")) == ["a", "b"]
    assert list(vm.load("java.util.stream.IntStream").range(0, 3)) == [0, 1, 2]
    items = vm.load("java.util.ArrayList")([1, 2, 3])
    with pytest.raises(vm.load("java.util.ConcurrentModificationException")):
        for item in items:
            items.add(item)


def test_with_closes(vm):
    with vm.load("java.io.StringReader")("a") as reader:
        assert reader.read() == ord("a")
    with pytest.raises(vm.load("java.io.IOException")):
        reader.read()


def test_paths(vm, tmp_path):
    path = vm.load("java.nio.file.Files").writeString(tmp_path / "note", "text")
    assert Path(path).read_text() == Path(path.toFile()).read_text() == "text"


def test_equality_order_and_text(vm):
    date = vm.load("java.time.LocalDate")
    early, late = date.of(2020, 1, 1), date.of(2021, 1, 1)
    assert sorted([late, early]) == [early, late] and early <= early != object()
    assert {early: 1}[date.of(2020, 1, 1)] == 1
    assert (str(early), repr(early)) == ("2020-01-01", "<java.time.LocalDate 2020-01-01>")
    with pytest.raises(TypeError):
        early < 1  # noqa: B015


def test_exceptions_mirror_the_class_tree(vm):
    with pytest.raises(vm.load("java.lang.IllegalArgumentException")) as caught:
        vm.load("java.lang.Integer").parseInt("x")
    error = caught.value
    assert type(error) is vm.load("java.lang.NumberFormatException")
    assert isinstance(error, pyjvm.JavaException) and isinstance(error, ValueError)
    assert str(error) == error.getMessage() == 'For input string: "x"'


def test_a_traceback_has_java_frames_and_causes_even_after_close(fixture_classes):
    with pytest.raises(pyjvm.JavaException) as caught, pyjvm.JVM([fixture_classes]) as vm:
        vm.load("fixtures.Calls").fail("it broke")
    text = "".join(traceback.format_exception(caught.value))
    assert "java.io.IOException: the cause\n    at fixtures.Calls.fail(Calls.java:" in text
    assert "java.lang.IllegalStateException: it broke\n    at fixtures.Calls.fail(" in text


def test_errors_of_the_vm(vm, calls):
    with pytest.raises(vm.load("java.lang.StackOverflowError")):
        calls.recurse(0)
    with pytest.raises(vm.load("java.lang.OutOfMemoryError")):
        vm.array("long", 2**30)


def test_members_of_a_closed_vm_raise(fixture_classes):
    with pyjvm.JVM([fixture_classes]) as vm:
        calls = vm.load("fixtures.Calls")
        made, array = calls(), vm.array("int", 1)
    uses = [calls, made.size, lambda: made.number, lambda: calls.counter, lambda: array[0]]
    for use in [*uses, lambda: calls.Nested, lambda: vm.load("java.lang.String")]:
        with pytest.raises(pyjvm.VMClosedError):
            use()
    assert isinstance(made, calls) and "closed" in repr(made)


def test_the_classes_of_a_closed_vm_are_freed():
    with pyjvm.JVM() as vm:
        words = vm.load("java.util.ArrayList")(["a"])
        words.forEach(len)
        watcher = weakref.ref(type(words))
    del vm, words
    gc.collect()
    assert watcher() is None


def test_objects_stay_in_their_own_vm(calls):
    with pyjvm.JVM() as other, pytest.raises(TypeError, match="another VM"):
        calls.same(other.load("java.lang.Object")())


def test_pickle(vm, calls):
    made = calls(5)
    made.anything = {"key": [calls.Colour.RED]}
    again = pickle.loads(pickle.dumps(made))
    assert again is not made and again.number == 5
    assert again.anything["key"][0] is calls.Colour.RED
    assert list(copy.deepcopy(vm.array("int", [1, 2]))) == [1, 2]
    assert pickle.loads(pickle.dumps(calls)) is calls
    error = pickle.loads(pickle.dumps(vm.load("java.io.IOException")("lost")))
    assert (type(error).__name__, str(error)) == ("IOException", "lost")
    with pytest.raises(pickle.PicklingError, match="not Serializable"):
        pickle.dumps(calls.Nested())


def test_unpickling_starts_a_vm_if_none_is_open(calls):
    script = "import pickle, sys; print(pickle.load(sys.stdin.buffer).number)"
    output = subprocess.check_output([sys.executable, "-c", script], input=pickle.dumps(calls(8)))
    assert output == b"8\n"
