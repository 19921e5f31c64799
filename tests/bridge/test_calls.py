"""Classes, members, conversions and the choice of overloads."""

import enum
import gc
import pydoc
import subprocess
import sys
import weakref
from pathlib import Path

import pytest

import pyjvm


def test_importing_the_package_loads_no_part_of_the_api():
    script = "import sys, pyjvm; print([name for name in sys.modules if 'pyjvm.' in name])"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def test_every_public_name_exists():
    assert all(getattr(pyjvm, name) for name in pyjvm.__all__)
    with pytest.raises(AttributeError):
        pyjvm.missing  # noqa: B018


@pytest.mark.parametrize(
    ("value", "chosen"),
    [
        (1, "int"),
        (2**31, "long"),
        (-(2**31), "int"),
        (1.5, "double"),
        (True, "boolean"),
        ("a", "String"),
        (b"ab", "byte[]"),
        ([1], "List"),
        ((1, 2), "List"),
        ({1}, "Collection"),
        ({1: 2}, "Map"),
        (Path("a"), "Path"),
        (lambda: 1, "Supplier"),
        (lambda a: 1, "UnaryOperator"),
        (lambda a, b: 1, "BinaryOperator"),
        (enum.IntEnum("Level", "LOW").LOW, "int"),
    ],
)
def test_overload_choice(calls, value, chosen):
    assert [calls.pick(value), calls.pick(value)] == [chosen, chosen]


def test_remembered_choices_follow_the_arguments(vm, calls):
    values = [1, 2**40, 1.5, "s", False, calls(), vm.load("java.lang.Object")()]
    chosen = ["int", "long", "double", "String", "boolean", "Calls", "Object"]
    assert [calls.pick(value) for value in values * 3] == chosen * 3
    assert [calls.narrow(value) for value in (1, 1000, 1)] == ["short"] * 3


def test_calls_that_other_bridges_find_ambiguous(vm):
    assert str(vm.load("java.lang.StringBuilder")().append(1).append("a").append(1.5)) == "1a1.5"
    assert vm.load("java.lang.String").valueOf(1) == "1"
    arrays = vm.load("java.util.Arrays")
    assert [arrays.toString(items) for items in ([1], [1, 2.5], ["ab"])] == [
        "[1]",
        "[1.0, 2.5]",
        "[ab]",
    ]


def test_cast_chooses(vm, calls):
    assert [calls.pick(vm.cast(1, kind)) for kind in ("long", "byte", "float")] == [
        "long",
        "byte",
        "float",
    ]
    assert calls.pick(vm.cast("c", "char")) == "char"
    assert calls.pick(vm.cast(None, "java.lang.String")) == "String"
    assert calls.pick(vm.cast(calls(), "java.lang.Object")) == "Object"
    assert calls.pick(vm.cast(lambda: 1, "java.lang.Runnable")) == "Runnable"
    assert calls.classOf(vm.cast(1, "long")) == "java.lang.Long"
    with pytest.raises(OverflowError):
        vm.cast(300, "byte")


@pytest.mark.parametrize(
    ("value", "name"),
    [
        (1, "java.lang.Integer"),
        (2**40, "java.lang.Long"),
        (1.0, "java.lang.Double"),
        (True, "java.lang.Boolean"),
        ("a", "java.lang.String"),
        (None, "null"),
        (b"a", "byte[]"),
        ([1], "java.util.ArrayList"),
        ({1: 2}, "java.util.LinkedHashMap"),
    ],
)
def test_values_as_objects(calls, value, name):
    assert calls.classOf(value) == name


@pytest.mark.parametrize(
    "value", [0, -1, 2**63 - 1, 0.1, False, None, "", "é\0", "\u20ac", "a\U0001f600", "\ud800"]
)
def test_round_trip(calls, value):
    result = calls.same(value)
    assert (result, type(result)) == (value, type(value))


def test_primitives(vm, calls):
    assert calls.sameChar("\u20ac") == "\u20ac"
    assert calls.sameFloat(0.5) == 0.5
    assert calls.sameDouble(2**70) == 2.0**70
    assert calls.sameShortBox(-5) == -5
    assert calls.sameLong(vm.load("java.lang.Integer")(3)) == 3
    assert calls.units("\U0001f600") == 2
    assert str(vm.load("java.math.BigInteger").ONE.add(-(2**80))) == str(1 - 2**80)


@pytest.mark.parametrize(
    ("method", "value", "error"),
    [
        ("sameInt", 2**31, OverflowError),
        ("sameLong", 2**63, OverflowError),
        ("same", 2**64, OverflowError),
        ("narrow", 2**20, OverflowError),
        ("sameDouble", 2**53 + 1, OverflowError),
        ("sameFloat", 1e300, OverflowError),
        ("sameInt", 1.5, TypeError),
        ("sameInt", True, TypeError),
        ("sameInt", None, TypeError),
        ("sameInt", "1", TypeError),
        ("sameChar", "ab", TypeError),
        ("sameChar", "\U0001f600", TypeError),
        ("same", object(), TypeError),
        ("same", [object()], TypeError),
    ],
)
def test_nothing_is_truncated(calls, method, value, error):
    for _ in range(2):
        with pytest.raises(error):
            getattr(calls, method)(value)


def test_errors_list_the_candidates(calls):
    with pytest.raises(TypeError, match=r"narrow\(str\) suits none of:\n.*\(byte\)\n.*\(short\)"):
        calls.narrow("text")
    with pytest.raises(TypeError, match=r"(?s)ambiguous.*\(int, long\).*\(long, int\)"):
        calls.crossed(1, 1)
    with pytest.raises(TypeError, match="keyword"):
        calls.sameInt(x=1)
    with pytest.raises(TypeError, match="cannot be called on str"):
        calls.size("text")


def test_varargs(vm, calls):
    assert [calls.spread(), calls.spread(1), calls.spread(1, 2)] == ["[]", "one", "[1, 2]"]
    assert calls.spread([3, 4]) == "[3, 4]"
    assert calls.spread("a", 1, None, "b") == "a[1, null, b]"
    assert vm.load("java.lang.String").format("%d %s", 1, "two") == "1 two"


def test_fields(calls):
    made = calls(1)
    made.number += 1
    made.big, made.letter, made.flag, made.anything = 2**40, "y", True, [1]
    assert (made.number, made.big, made.letter, made.flag) == (2, 2**40, "y", True)
    assert made.anything == [1]
    assert (made.size(), made.size_, made.in_, made.fixed) == (-3, 3, 4, 7)
    calls.counter = 9
    assert (calls.counter, made.counter, calls.CONSTANT) == (9, 9, "constant")


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("small", 128, OverflowError),
        ("number", 1.5, TypeError),
        ("fixed", 1, AttributeError),
        ("guarded", 1, AttributeError),
        ("numbr", 1, AttributeError),
    ],
)
def test_bad_assignments(calls, name, value, error):
    with pytest.raises(error):
        setattr(calls(), name, value)


def test_static_fields_cannot_be_replaced_or_invented(calls):
    for name in ("CONSTANT", "invented", "pick"):
        with pytest.raises(AttributeError):
            setattr(calls, name, "x")


def test_nested_classes_and_enums(vm, calls):
    assert calls.Nested().hello() == "nested"
    assert calls.Nested is vm.load("fixtures.Calls.Nested") is vm.load("fixtures.Calls$Nested")
    assert calls.Colour.valueOf("RED") is calls.Colour.RED < calls.Colour.GREEN
    assert [colour.name() for colour in calls.Colour.values()] == ["RED", "GREEN"]
    assert vm.load(calls.class_) is calls
    assert vm.load("java.util.EnumSet").allOf(calls.Colour).size() == 2


def test_a_name_may_be_both_static_and_not(vm):
    integer = vm.load("java.lang.Integer")
    assert (integer.toString(255, 16), integer(7).toString()) == ("ff", "7")


def test_methods_that_ask_for_their_caller_see_the_class_path(vm, calls):
    providers = vm.load("java.util.ServiceLoader").load(
        vm.load("java.nio.file.spi.FileSystemProvider")
    )
    assert "jar" in [provider.getScheme() for provider in providers]
    assert vm.load("java.lang.Class").forName("fixtures.Calls") is calls.class_
    field = calls.class_.getDeclaredField("guarded")
    field.setAccessible(True)
    assert field.get(calls()) == 5


def test_what_cannot_be_loaded_or_made(vm, calls):
    with pytest.raises(vm.load("java.lang.ClassNotFoundException"), match=r"no\.Such"):
        vm.load("no.Such")
    with pytest.raises(TypeError, match="abstract"):
        vm.load("java.util.List")()
    with pytest.raises(vm.load("java.lang.ExceptionInInitializerError")):
        calls.Broken.value  # noqa: B018


def test_one_java_object_is_one_python_object(vm, calls):
    objects = [calls(i) for i in range(5000)]
    held = vm.load("java.util.ArrayList")(objects)
    del objects[::2]
    vm.collect()
    assert all(a is b for a, b in zip(objects, held[1::2], strict=True))
    assert [item.number for item in held] == list(range(5000))


def test_a_wrapper_keeps_its_object_and_no_longer(vm, calls):
    made = calls()
    watcher, python_watcher = vm.load("java.lang.ref.WeakReference")(made), weakref.ref(made)
    vm.collect()
    assert watcher.get() is made
    del made
    gc.collect()
    vm.collect()
    assert (watcher.get(), python_watcher()) == (None, None)


def test_isinstance(vm):
    words, list_type = vm.load("java.util.ArrayList")(), vm.load("java.util.List")
    assert isinstance(words, list_type) and isinstance(words, pyjvm.JavaObject)
    assert not isinstance(words, vm.load("java.util.Set")) and not isinstance([], list_type)
    assert issubclass(list_type, vm.load("java.lang.Iterable"))
    assert issubclass(vm.load("java.lang.Error"), vm.load("java.lang.Object"))
    assert issubclass(vm.load("java.lang.String[]"), vm.load("java.lang.Comparable[]"))
    assert isinstance(list_type, pyjvm.JavaClass)


def test_dir_and_help(calls):
    assert {"pick", "number", "Nested", "hashCode", "in_"} <= set(dir(calls))
    text = pydoc.render_doc(calls, renderer=pydoc.plaintext)
    for part in ("fixtures.Calls(int)", "static java.lang.String spread(int...)", "long big"):
        assert part in text


def test_add_classpath(vm, javac):
    source = "package late; public class Late { public static int one() { return 1; } }"
    with pytest.raises(pyjvm.JavaException):
        vm.load("late.Late")
    vm.add_classpath(javac({"late/Late": source}))
    assert vm.load("late.Late").one() == 1
    with pytest.raises(FileNotFoundError):
        vm.add_classpath("no-such.jar")


def test_results_can_be_converted_differently(vm, calls):
    class Boxed(int):
        def __java__(self):
            return self.java

    def keep_box(box):
        number = Boxed(box.longValue())
        number.java = box
        return number

    vm.convert_results("java.lang.Number", keep_box)
    vm.convert_results("java.lang.String", lambda string: string)
    try:
        number = calls.same(vm.cast(5, "long"))
        assert (number + 1, str(calls.classOf(number))) == (6, "java.lang.Long")
        assert calls.same("text").toUpperCase() == "TEXT"
    finally:
        vm.convert_results("java.lang.Number", None)
        vm.convert_results("java.lang.String", None)
    assert (type(calls.same(5)), type(calls.same("text"))) == (int, str)


def test_calls_survive_a_collection_at_every_allocation(fixture_classes):
    with pyjvm.JVM([fixture_classes], ["-XX:+CollectAtEveryChance"]) as vm:
        calls = vm.load("fixtures.Calls")
        words = vm.load("java.util.ArrayList")([f"w{i}" for i in range(20)])
        words.replaceAll(lambda word: calls.spread(word, 1000, 2.5, "x"))
        assert list(words) == [f"w{i}[1000, 2.5, x]" for i in range(20)]
