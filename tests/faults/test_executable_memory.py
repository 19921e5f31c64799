"""Where the system refuses executable memory, programs run on the tiers that are left."""

import ctypes
import re
import subprocess
import sys
from dataclasses import replace

import pytest

from pyjvm import JVM
from tests.faults import HERE, SUM, WORK
from tests.support.caches import answer
from tests.support.guests import run_alone

COMPILING = ["-Xbatch", "-XX:CompileThreshold=1000", "-XX:CompileOnly=Work::*"]
WRAPPER = """
import ctypes, os, sys
assert not any(ctypes.CDLL(sys.argv[1])[name]() for name in sys.argv[2].split())
os.execv(sys.argv[3], sys.argv[3:])
"""


@pytest.fixture(scope="module")
def refusals(tmp_path_factory):
    library = tmp_path_factory.mktemp("refusals") / "refusals.so"
    subprocess.run(["cc", "-shared", "-fPIC", HERE / "refusals.c", "-o", library], check=True)
    return library


@pytest.fixture(scope="module")
def classes():
    return WORK.classes()


@pytest.fixture
def refused(pyjvm, refusals, classes):
    def run(names, *arguments):
        words = (sys.executable, "-c", WRAPPER, refusals, names, *pyjvm.words, "-cp", classes)
        return replace(pyjvm, words=words)(*arguments)

    return run


@pytest.mark.parametrize(
    ("names", "tiers"),
    [
        ("new_code", {"stubs", "c2"}),
        ("anonymous_files", {"stubs", "c2"}),
        ("shared_code", {"stubs", "c2"}),
        ("anonymous_files new_code", {"c2"}),
        ("shared_code new_code", {"c2"}),
    ],
)
def test_the_command_uses_what_is_allowed(names, tiers, refused):
    result = refused(names, *COMPILING, "-XX:+PrintCompilation", "Work")
    assert answer(result) == f"sum {SUM}"
    assert (
        set(re.findall(r"(stubs|c2) +Work::\w+ .*(?:bytes\)|cached)$", result.stdout, re.M))
        == tiers
    )


def test_a_function_pointer_is_refused_with_an_error(refused):
    arguments = ("--enable-native-access=ALL-UNNAMED", "-XX:TieredStopAtLevel=0", "Work", "upcall")
    assert answer(refused("anonymous_files", *arguments)) == f"sum {SUM}"
    result = refused("shared_code new_code", *arguments)
    assert result.status == 1
    assert "OutOfMemoryError: Failed to allocate upcall stub" in result.stderr


def refuse_everything_late(classes, refusals):
    vm = JVM([classes], COMPILING)
    work = vm.load("Work")
    assert not any(
        ctypes.CDLL(refusals)[name]() for name in ("shared_code", "new_code", "libraries")
    )
    assert work.run() == work.run() == SUM
    assert vm.stats()["tiers"]["c2"] == 0
    vm.close()


@pytest.mark.parametrize("is_warm", [False, True], ids=["cold", "warm"])
def test_a_running_vm_does_without_modules(is_warm, cold_pyjvm, classes, refusals):
    if is_warm:
        cold_pyjvm(*COMPILING, "-cp", classes, "Work").checked()
    run_alone(cold_pyjvm, refuse_everything_late, classes, refusals).checked()
