"""pyjvm-tool doctor, and that `pyjvm` does without the tool's libraries."""

import re
import sys

from tests.support.vms import Command

TOOL_MODULES = {"click", "rich", "jinja2", "elftools", "capstone", "pyjvm.tools", "pyjvm.jit"}


def states(result):
    return dict(re.findall(r"(?m)^(\w[\w ]*?)  +(ok|off|warning|failed) ", result.stdout))


def test_all_is_well(tool):
    found = states(tool("doctor").checked())
    assert {"Class library", "C compiler", "Cache", "Stubs", "Compiled code"} <= found.keys()
    assert set(found.values()) == {"ok"}


def test_what_is_missing_gets_advice(tool, tmp_path):
    (tmp_path / "file").touch()
    variables = {"CC": str(tmp_path / "cc"), "PYJVM_CACHE_DIR": str(tmp_path / "file/cache")}
    result = tool("doctor", env=variables).checked()
    warned = {part for part, state in states(result).items() if state == "warning"}
    assert warned == {"C compiler", "Cache", "Compiled code"}
    assert "Install gcc or clang" in result.stdout and "Set PYJVM_CACHE_DIR" in result.stdout


def test_options_count(tool, tmp_path):
    tmp_path.chmod(0o777)
    found = states(tool("doctor", "--", "-Xint", env={"PYJVM_CACHE_DIR": str(tmp_path)}).checked())
    assert (found["Stubs"], found["Compiled code"], found["Cache"]) == ("off", "off", "warning")


def test_without_a_class_library_it_fails(tool, tmp_path):
    result = tool("doctor", "--", "--java-home", tmp_path)
    assert (result.status, states(result)) == (1, {"Setup": "failed"})
    assert "is not the home of a JDK" in result.stdout and "--java-home" in result.stdout


def test_the_command_imports_none_of_the_tools_libraries(pyjvm):
    python = Command((sys.executable, "-X", "importtime"), pyjvm.variables)
    result = python("-m", "pyjvm", "-version").checked()
    imported = set(re.findall(r"(?m)^import time:.*\| +(\S+)$", result.stderr))
    assert "pyjvm._vm" in imported and not imported & TOOL_MODULES
