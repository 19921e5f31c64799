"""The example's jar is its source, and shows the tiers as its README says."""

import re
import zipfile

import pytest

from tests.support.folders import ROOT
from tests.support.reference import reference_tool
from tests.support.vms import Command

JAR = ROOT / "examples" / "life.jar"
SCREENFUL = 50


def populations(result):
    return re.findall(r"^round +(\d+): (\d+) cells", result.stdout, re.MULTILINE)


def events(result):
    """The words of each line of the compilation log about the example's main loop."""
    return [set(re.findall(r"\w+", line)) for line in re.findall(r".*Life::play.*", result.stdout)]


@pytest.mark.parametrize("name", ["Life", "Tour"])
def test_jar_holds_the_compiled_source(tmp_path, name):
    Command((reference_tool("javac"),))("-d", tmp_path, JAR.with_name(f"{name}.java")).checked()
    with zipfile.ZipFile(JAR.with_stem(name.lower())) as jar:
        packed = {name: jar.read(name) for name in jar.namelist() if name.endswith(".class")}
    assert packed == {file.name: file.read_bytes() for file in tmp_path.iterdir()}


def test_tiers_take_over_and_the_second_run_needs_no_compiler(cold_pyjvm, hotspot):
    expected = populations(hotspot("-jar", JAR).checked())
    logged = cold_pyjvm.with_options("-Xbatch", "-XX:+PrintCompilation", "-jar", JAR)
    first, second = logged().checked(), logged(env={"CC": "false"}).checked()

    assert populations(first) == populations(second) == expected != []
    assert any("stubs" in words for words in events(first))
    assert any({"c2", "osr"} <= words for words in events(first))
    assert not any("cached" in words for words in events(first))
    assert any("cached" in words for words in events(second))
    assert len(re.findall(r"Life::|^round", first.stdout, re.MULTILINE)) < SCREENFUL


def test_runs_on_the_stubs_without_a_compiler(cold_pyjvm, hotspot):
    result = cold_pyjvm("-Xbatch", "-XX:+PrintCompilation", "-jar", JAR, env={"CC": "false"})
    assert populations(result.checked()) == populations(hotspot("-jar", JAR))
    assert any("stubs" in words for words in events(result))
