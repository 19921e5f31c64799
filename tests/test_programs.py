"""Every program in tests/programs does on every tier what it does on HotSpot."""

import functools
import re

import pytest

from pyjvm.jit.emitter import emit_module
from pyjvm.jit.toolchain import Toolchain
from tests.support.javac import compile_missing
from tests.support.programs import MODES, find_programs
from tests.support.vms import COMPILER_FAULT

CASES = [(program, mode) for program in find_programs() for mode in program.modes]


@pytest.fixture(scope="module", autouse=True)
def compile_selected_programs(request):
    """One javac for all takes a tenth of the time of one for each."""
    selected = (item for item in request.session.items if item.parent is request.node)
    compile_missing({item.callspec.params["program"].compilation for item in selected})


@pytest.fixture(scope="module")
def oracle(hotspot, tmp_path_factory):
    @functools.cache
    def run_once(program):
        result = program.run(hotspot, tmp_path_factory.mktemp("oracle") / "work")
        assert result.status == program.exit_status, f"HotSpot fails it: {result.describe()}"
        assert result.stdout, "the program prints nothing to compare"
        return result

    return run_once


@pytest.fixture(scope="module")
def working_toolchain(tmp_path_factory):
    """A VM gives up on a header that does not compile while it boots, before it has a journal."""
    Toolchain().build(tmp_path_factory.mktemp("toolchain") / "empty.so", emit_module([]))


@pytest.mark.parametrize(("program", "mode"), CASES, ids=str)
def test_program(program, mode, pyjvm, oracle, tmp_path, request):
    expected = oracle(program)
    vm, journal = pyjvm.with_options(*MODES[mode]), tmp_path / "journal"
    if mode == "batch":
        request.getfixturevalue("working_toolchain")
        vm = vm.with_options(f"-XX:JournalFile={journal}")
    program.run(vm, tmp_path / "work").assert_same_as(expected)
    # What the compiler fails on runs in the stubs, so the output would not show it.
    if mode == "batch":
        assert COMPILER_FAULT.findall(journal.read_text()) == []


@pytest.mark.parametrize("program", find_programs("tiers"), ids=str)
def test_programs_about_compiled_code_are_compiled(program, pyjvm, tmp_path):
    vm = pyjvm.with_options(*MODES["batch"], "-XX:+PrintCompilation")
    log = program.run(vm, tmp_path / "work").stdout
    assert re.search(rf"\bc2 +{program.source.stem}\b", log)
