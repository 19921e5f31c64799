"""A crash says where Java was, and then goes to whatever would have had it."""

import ctypes
import faulthandler
import re
import resource
import signal
import sys
from pathlib import Path

import pytest

from pyjvm import JVM
from tests.support.guests import run_alone
from tests.support.javac import Compilation
from tests.support.vms import Command

UNSAFE = "--sun-misc-unsafe-memory-access=allow"
COMPILED = ["-Xbatch", "-XX:CompileThreshold=1000", "-XX:CompileCommand=compileonly,Crash::outer"]
WITHOUT_CORE_FILES = ("sh", "-c", 'ulimit -c 0 && exec "$@"', "sh")
HEADING = "pyjvm: fatal error: SIGSEGV at the address 0x8\n"


@pytest.fixture(scope="module")
def classes():
    return Compilation((Path(__file__).with_name("Crash.java"),)).classes()


@pytest.fixture
def crashing(pyjvm):
    return Command((*WITHOUT_CORE_FILES, *pyjvm.words), pyjvm.variables)


def own_frames(report):
    return re.findall(r"(?m)^  (\w+) +Crash\.(\w+)\(Crash\.java:?(\d*)\)", report)


@pytest.mark.parametrize(("tier", "option"), [("loop", "-Xint"), ("stubs", "-Xtemplate")])
def test_the_lower_tiers_give_every_frame_and_line(crashing, classes, tier, option):
    result = crashing(UNSAFE, option, "-cp", classes, "Crash")
    assert result.status == -signal.SIGSEGV
    assert result.stderr.startswith(f"{HEADING}Tier: {tier}, at ")
    assert 'the thread "main"' in result.stderr
    frames = own_frames(result.stderr)
    assert frames[:2] == [(tier, "peek", "19"), (tier, "outer", "23")]
    assert frames[2][1:] == ("main", "32")


def test_compiled_code_is_named(crashing, classes):
    result = crashing(UNSAFE, *COMPILED, "-cp", classes, "Crash")
    assert result.stderr.startswith(f"{HEADING}Tier: c2, at ")
    assert own_frames(result.stderr) == [("c2", "outer", ""), ("stubs", "main", "32")]


ABORT = """
import java.lang.foreign.*;
class Abort {
    void main(String[] arguments) throws Throwable {
        Linker linker = Linker.nativeLinker();
        MemorySegment abort = linker.defaultLookup().findOrThrow("abort");
        if (arguments.length == 0) {
            linker.downcallHandle(abort, FunctionDescriptor.ofVoid()).invokeExact();
        }
        var address = ValueLayout.ADDRESS;
        var create = linker.downcallHandle(
            linker.defaultLookup().findOrThrow("pthread_create"),
            FunctionDescriptor.ofVoid(address, address, address, address));
        create.invokeExact(Arena.global().allocate(8), MemorySegment.NULL, abort, abort);
        Thread.sleep(Long.MAX_VALUE);
    }
}"""


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [([], "  loop   Abort.main(Abort.java:8)\n"), (["apart"], "is not one of Java's")],
)
def test_native_code_that_aborts(crashing, javac, arguments, expected):
    options = ["--enable-native-access=ALL-UNNAMED", "-Xint", "-cp", javac({"Abort": ABORT})]
    result = crashing(*options, "Abort", *arguments)
    assert result.status == -signal.SIGABRT
    assert result.stderr.startswith("pyjvm: fatal error: SIGABRT\nTier: native, at libc.so")
    assert expected in result.stderr


def crash_inside_python(classes, where, *options):
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    faulthandler.enable()
    vm = JVM(classes, [UNSAFE, "-Xint", *options])
    if where == "closed":
        vm.close()
    if where == "java":
        vm.load("Crash").main([])
    ctypes.string_at(8)
    sys.exit("it did not crash")


@pytest.mark.parametrize(
    ("where", "options", "is_reported"),
    [
        ("java", ["-XX:+ReportCrashes"], True),
        ("java", [], False),
        ("python", ["-XX:+ReportCrashes"], False),
        ("closed", ["-XX:+ReportCrashes"], False),
    ],
)
def test_inside_python_the_signal_goes_on_to_faulthandler(
    pyjvm, classes, where, options, is_reported
):
    result = run_alone(pyjvm, crash_inside_python, classes, where, *options)
    assert result.status == -signal.SIGSEGV
    assert result.stderr.startswith(HEADING) == is_reported
    assert (("loop", "peek", "19") in own_frames(result.stderr)) == is_reported
    assert "Fatal Python error: Segmentation fault" in result.stderr
