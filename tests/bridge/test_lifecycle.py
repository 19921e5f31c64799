"""Starting, closing and exiting."""

import gc
import os
import subprocess
import sys
import threading

import pytest

from builder.paths import CC
from pyjvm import JVM, JavaExit, VMClosedError
from tests.support.guests import count_open, guest_classes, memory_megabytes, run_alone, wait_until

FILE = sys.executable


@pytest.fixture
def guest():
    with JVM(guest_classes(), redirect_output=False) as vm:
        yield vm


def open_and_close_often(classes):
    def one_round():
        with JVM(classes, ["-Xmx64m"]) as vm:
            vm.load("Hoarder").hoard(FILE)
            assert vm.load("Hoarder").makeGarbage(20) == 20

    def held():
        gc.collect()
        wait_until(lambda: count_open("task") == 1)
        return count_open("fd"), *memory_megabytes()

    for _ in range(5):
        one_round()
    descriptors, mapped, resident = held()
    for _ in range(50):
        one_round()
    after = held()
    assert after[0] == descriptors
    assert after[1] < mapped + 300, (mapped, after)  # malloc maps 64 MB for each arena
    assert after[2] < resident + 8, (resident, after)


def test_fifty_rounds_leave_memory_threads_and_descriptors_flat(pyjvm):
    run_alone(pyjvm, open_and_close_often, guest_classes()).checked()


def test_vms_have_their_own_class_paths_statics_and_heaps(guest):
    others = [JVM(guest_classes(), [f"-Xmx{size}m"]) for size in range(20, 26)]
    for number, vm in enumerate(others):
        vm.load("Hoarder").counter = number
    others.pop(2).close()
    assert [vm.load("Hoarder").counter for vm in others] == [0, 1, 3, 4, 5]
    assert [vm.stats()["heap"]["maximum"] >> 20 for vm in others] == [20, 21, 23, 24, 25]
    for vm in others:
        assert vm.load("Hoarder").makeGarbage(50) == 50
        vm.close()
    with JVM() as bare, pytest.raises(Exception, match="Hoarder"):
        bare.load("Hoarder")
    assert guest.load("Hoarder").counter == 0


def test_vms_do_not_share_the_statics_of_a_jni_library(tmp_path):
    library = tmp_path / "libcounter.so"
    source = "int Java_Counter_next(void) { static int count; return ++count; }"
    compiler = [*CC, "-shared", "-fPIC", "-xc", "-", "-o", library]
    subprocess.run(compiler, input=source, text=True, check=True)

    def counter_of(vm):
        vm.load("Counter").load(str(library))
        return vm.load("Counter").next

    options = ["--enable-native-access=ALL-UNNAMED"]
    with JVM(guest_classes(), options) as first, JVM(guest_classes(), options) as second:
        counters = counter_of(first), counter_of(second)
        assert [counter() for counter in counters * 2] == [1, 1, 2, 2]
    with JVM(guest_classes(), options) as third:
        assert counter_of(third)() == 1


def test_a_closed_vm_and_its_objects_say_so(guest):
    words = guest.load("java.util.ArrayList")()
    guest.close()
    guest.close()
    assert guest.closed
    for use in (words.size, guest.stats, lambda: guest.load("java.util.HashMap")):
        with pytest.raises(VMClosedError):
            use()


def test_close_ends_the_calls_of_other_threads(guest):
    endless, errors = guest.load("Endless"), []

    def call(name):
        try:
            getattr(endless, name)()
        except VMClosedError as error:
            errors.append(error)

    threads = [threading.Thread(target=call, args=[name]) for name in ("swallow", "sleep", "take")]
    started = guest.stats()["threads"]["started"]
    for thread in threads:
        thread.start()
    wait_until(lambda: guest.stats()["threads"]["started"] >= started + len(threads))
    guest.close()
    for thread in threads:
        thread.join()
    assert len(errors) == len(threads)


def test_close_from_a_callback(guest):
    with pytest.raises(VMClosedError):
        guest.load("Endless").callForever(guest.close)


def test_a_python_thread_that_ends_leaves_no_java_thread(guest):
    current = guest.load("java.lang.Thread").currentThread
    seen = []
    thread = threading.Thread(target=lambda: seen.append(current()))
    thread.start()
    thread.join()
    seen[0].join(60_000)
    assert not seen[0].isAlive()


def view_memory_after_close(classes):
    import numpy

    with JVM(classes) as vm:
        view = numpy.asarray(vm.array("double", 1000))
        view[:] = 1.5
        numpy.asarray(vm.array("byte", 200 << 20))[:] = 1
        before = memory_megabytes()[1]
    with JVM(classes) as vm:
        vm.load("Hoarder").makeGarbage(50)
    assert view.sum() == 1500
    assert memory_megabytes()[1] < before - 150


def test_a_view_outlives_its_vm_and_keeps_only_its_own_pages(pyjvm):
    run_alone(pyjvm, view_memory_after_close, guest_classes()).checked()


def close_while_stuck(classes, pipe):
    """Opening a named pipe waits for its other end."""
    os.mkfifo(pipe)
    with JVM(classes) as vm:
        vm.load("Hoarder").open(pipe)
        vm.load("java.lang.Thread").sleep(200)
    assert count_open("task") > 1
    with JVM(classes) as vm, open(pipe, "wb"):
        assert vm.load("Hoarder").makeGarbage(50) == 50
    wait_until(lambda: count_open("task") == 1)


def test_a_vm_with_a_thread_in_native_code_is_abandoned(pyjvm, tmp_path):
    run_alone(pyjvm, close_while_stuck, guest_classes(), tmp_path / "pipe").checked()


def test_exit_cannot_be_caught_and_python_lives_on(guest, capfd):
    hoarder = guest.load("Hoarder")
    hoarder.addHook("hook")
    with pytest.raises(JavaExit) as raised:
        hoarder.exitStubbornly(7)
    assert raised.value.status == 7
    assert capfd.readouterr().out == "hook\n"
    with pytest.raises(VMClosedError, match="status 7"):
        hoarder.makeGarbage(1)


def test_exit_on_another_thread_ends_a_call(guest):
    hoarder, endless = guest.load("Hoarder"), guest.load("Endless")
    with pytest.raises(JavaExit, match="status 3"):
        hoarder.exitElsewhere(3)
        endless.sleep()


def leave_vms_open(classes):
    for name in ("first", "second"):
        vm = JVM(classes)
        vm.load("Hoarder").addHook(name)
        vm.load("Hoarder").hoard(FILE)
        threading.Thread(target=vm.load("Endless").spin, daemon=True).start()
        calling = vm.load("java.util.concurrent.Executors").newScheduledThreadPool(1)
        unit = vm.load("java.util.concurrent.TimeUnit").MICROSECONDS
        calling.scheduleAtFixedRate(lambda: None, 0, 100, unit)


def test_python_exits_past_java_threads_and_runs_hooks(pyjvm):
    result = run_alone(pyjvm, leave_vms_open, guest_classes()).checked()
    assert (result.stdout, result.stderr) == ("second\nfirst\n", "")


def live_beside_hotspot(classes, library, first):
    import jpype

    if first == "hotspot":
        jpype.startJVM(library, classpath=[classes])
    with JVM(classes) as vm:
        if first == "pyjvm":
            jpype.startJVM(library, classpath=[classes])
        for hoarder in (vm.load("Hoarder"), jpype.JClass("Hoarder")) * 2:
            assert hoarder.makeGarbage(100) == 100
            assert hoarder.countNulls(100_000) == 1000
        vm.load("Hoarder").hoard(FILE)
    assert jpype.JClass("java.io.File")(FILE).length() == os.path.getsize(FILE)
    assert "OpenJDK" in jpype.JClass("java.lang.System").getProperty("java.vm.name")


@pytest.mark.parametrize("first", ["hotspot", "pyjvm"])
def test_beside_hotspot(pyjvm, jdk, first):
    library = jdk / "lib/server/libjvm.so"
    run_alone(pyjvm, live_beside_hotspot, guest_classes(), library, first).checked()


@pytest.mark.parametrize(
    ("options", "error", "text"),
    [
        (["-XX:+PrintGc"], ValueError, "Unrecognized VM option"),
        (["-Xmx1k"], ValueError, "heap"),
        (["Main"], ValueError, "what to run"),
        (["-Dkey=\0"], ValueError, "NUL"),
        ("-Xmx1g", TypeError, "list of str"),
        (["--add-modules", "no.such"], RuntimeError, "could not start"),
    ],
)
def test_bad_options_are_refused(options, error, text):
    descriptors = count_open("fd")
    with pytest.raises(error, match=text):
        JVM(options=options)
    assert count_open("fd") <= descriptors


def test_run_main_waits_for_the_threads_that_it_starts(guest, capfd):
    assert guest.run_main("Programs", ["é", "b c"]) == 0
    assert guest.run_main("Programs$Compact") == 0
    assert capfd.readouterr().out.replace("?", "é") == "é+b c\ncompact\n"


def test_run_main_raises_what_goes_wrong_and_the_vm_goes_on(guest):
    with pytest.raises(guest.load("java.lang.IllegalStateException"), match="broken"):
        guest.run_main("Programs$Failing")
    with pytest.raises(guest.load("java.lang.ClassNotFoundException")):
        guest.run_main("Missing")
    with pytest.raises(guest.load("java.lang.NoSuchMethodError"), match="main"):
        guest.run_main("Hoarder")
    assert guest.run_main("Programs$Exiting", ["a", "b"]) == 2
    assert guest.closed
