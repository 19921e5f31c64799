"""Callables as interfaces, Python subclasses, and cycles through both heaps."""

import gc
import threading
import weakref

import pytest

import pyjvm


def test_callables_are_functional_interfaces(vm):
    words = vm.load("java.util.ArrayList")(["bb", "a", "ccc"])
    words.sort(lambda a, b: len(b) - len(a))
    words.replaceAll(str.upper)
    assert words == ["CCC", "BB", "A"]
    numbers = vm.load("java.util.stream.IntStream").range(0, 5)
    assert numbers.filter(lambda n: n % 2 == 0).mapToDouble(lambda n: n / 2).sum() == 3.0
    words.sort(vm.load("java.util.Comparator").comparing(len).reversed().reversed())
    assert words == ["A", "BB", "CCC"]


def test_a_callable_is_one_java_object_and_comes_back_as_itself(vm):
    listeners = vm.load("java.util.ArrayList")()
    listeners.add(vm.cast(print, "java.lang.Runnable"))
    assert listeners[0] is print
    assert listeners.remove(vm.cast(print, "java.lang.Runnable"))


def test_results_of_callbacks_are_checked(vm):
    numbers = vm.load("java.util.stream.IntStream")
    with pytest.raises(TypeError, match="float cannot be converted to Java's int"):
        numbers.of(1).map(lambda n: n / 2).sum()
    with pytest.raises(OverflowError):
        numbers.of(1).map(lambda n: 2**31).sum()
    with pytest.raises(TypeError, match="suits none"):
        numbers.of(1).map(lambda: 1)


def thrower(error):
    def throw():
        raise error

    return throw


def test_a_python_exception_comes_back_as_itself(vm, calls):
    error = KeyError("lost")
    with pytest.raises(KeyError) as caught:
        vm.load("java.util.Optional").empty().orElseGet(thrower(error))
    assert caught.value is error
    assert calls.caught(thrower(error)) == "RuntimeException: KeyError: 'lost'"
    with pytest.raises(SystemExit):
        calls.caught(thrower(SystemExit()))


def test_python_can_throw_a_java_exception(vm, calls):
    error = vm.load("java.io.FileNotFoundException")("gone")
    assert calls.caught(thrower(error)) == "IOException: gone"


@pytest.mark.parametrize("pool", ["newCachedThreadPool", "newVirtualThreadPerTaskExecutor"])
def test_callbacks_on_java_threads(vm, calls, pool):
    error = ValueError()
    with getattr(vm.load("java.util.concurrent.Executors"), pool)() as executor:
        futures = [executor.submit(lambda n=n: calls.same(f"{n}")) for n in range(50)]
        assert [future.get() for future in futures] == [f"{n}" for n in range(50)]
        with pytest.raises(vm.load("java.util.concurrent.ExecutionException")) as caught:
            executor.submit(thrower(error)).get()
    assert caught.value.__cause__ is error


def test_endless_recursion_through_both_languages_raises(vm):
    empty = vm.load("java.util.Optional").empty()

    def again():
        return empty.orElseGet(again)

    with pytest.raises((RecursionError, vm.load("java.lang.StackOverflowError"))):
        again()


def test_implementing_interfaces(vm):
    class Countdown(vm.load("java.util.Iterator"), vm.load("java.lang.Iterable")):
        def __init__(self, start):
            self.left = start

        def iterator(self):
            return self

        def hasNext(self):
            return self.left > 0

        def next(self):
            self.left -= 1
            return self.left

    seen = []
    Countdown(3).forEach(seen.append)
    assert seen == list(Countdown(3)) == [2, 1, 0]
    assert isinstance(Countdown(0), vm.load("java.lang.Iterable"))


def test_extending_a_class(vm, calls):
    class Square(vm.load("fixtures.Shape")):
        def __init__(self, side):
            self.side = side
            super().__init__(4)

        def area(self):
            return self.side**2

        def name(self):
            return f"square {super().name()}"

    class Plot(Square):
        def unit(self):
            self.sides += 1
            return super().unit().upper()

    square = Square(3)
    assert (square.firstName, square.describe()) == ("square shape", "square shape 4 9.0 m2")
    plot = Plot(2)
    assert (plot.describe(), plot.sides) == ("square shape 4 4.0 M2", 5)
    assert calls.same(square) is square
    with pytest.raises(TypeError, match="no Python side"):
        square.copy()
    with pytest.raises(TypeError, match="already run"):
        square.__init__(1)


def test_extending_a_collection_and_an_exception(vm, calls):
    class Squares(vm.load("java.util.AbstractList")):
        def size(self):
            return 4

        def get(self, index):
            return index**2

    class Refusal(vm.load("java.io.IOException")):
        pass

    assert (str(Squares()), Squares()[-1]) == ("[0, 1, 4, 9]", 9)
    assert calls.caught(thrower(Refusal("no"))) == "IOException: no"
    with pytest.raises(Refusal):
        vm.load("java.util.Optional").empty().orElseThrow(lambda: Refusal("no"))


def test_subclasses_that_java_would_refuse(vm):
    shape = vm.load("fixtures.Shape")
    with pytest.raises(TypeError, match=r"abstract method.*area"):
        type(shape)("Vague", (shape,), {})()
    with pytest.raises(TypeError, match="final"):
        type(shape)("Text", (vm.load("java.lang.String"),), {})
    with pytest.raises(TypeError, match="final"):
        type(shape)("Liar", (shape,), {"describe": lambda self: ""})
    with pytest.raises(TypeError, match="both"):
        type(shape)("Both", (shape, vm.load("java.lang.Thread")), {})


class Owner:
    """It holds a Java list, which holds its method."""

    def __init__(self, vm):
        self.listeners = vm.load("java.util.ArrayList")([vm.cast(self.run, "java.lang.Runnable")])

    def run(self):
        return self.listeners.size()


def test_cycles_through_both_heaps_are_collected(vm):
    watchers = [weakref.ref(Owner(vm)) for _ in range(100)]
    gc.collect()
    assert sum(watcher() is not None for watcher in watchers) == 0


def test_a_cycle_lives_while_either_side_holds_it(vm):
    in_python = Owner(vm)
    in_java = vm.load("java.util.ArrayList")()
    in_java.add(Owner(vm).listeners)
    gc.collect()
    gc.collect()
    assert (in_python.listeners[0](), in_java[0][0]()) == (1, 1)


def test_instances_of_subclasses_keep_their_state_and_are_collected(vm):
    class Task(vm.load("java.lang.Runnable")):
        def __init__(self):
            super().__init__()
            self.log = vm.load("java.lang.StringBuilder")("kept")

        def run(self):
            pass

    tasks = vm.load("java.util.ArrayList")([Task() for _ in range(100)])
    watchers = list(map(weakref.ref, tasks))
    gc.collect()
    assert str(tasks[0].log) == "kept"
    tasks.clear()
    gc.collect()
    assert sum(watcher() is not None for watcher in watchers) < 10


def test_garbage_callbacks_do_not_pile_up(fixture_classes):
    with pyjvm.JVM([fixture_classes]) as vm:
        empty, alive = vm.load("java.util.Optional").empty(), weakref.WeakSet()
        for n in range(20_000):
            alive.add(function := lambda n=n: n)
            empty.orElseGet(function)
        assert len(alive) < 10_000


def test_collecting_cycles_beside_busy_threads(vm):
    queue = vm.load("java.util.concurrent.ConcurrentLinkedQueue")()
    results = []

    def work():
        for _ in range(300):
            queue.add(Owner(vm).listeners)
            results.append(queue.poll()[0]())

    threads = [threading.Thread(target=work) for _ in range(3)]
    for thread in threads:
        thread.start()
    while any(thread.is_alive() for thread in threads):
        vm.collect()
    assert results == [1] * 900
