"""pyjvm-tool warm, compile and cache, and what a warm cache does when things have changed."""

import os
import re
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from tests.support.caches import JOB, LOG, ONLY_JOB, OTHER, all_files, answer, cached, tool_of
from tests.support.vms import pyjvm_command

NO_COMPILER = {"CC": "false"}
LOWER_LEVEL = {"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2"}
NOISY = """
public class Noisy {
    static final int SCALE = Integer.getInteger("scale", 3);
    static { System.out.println("initialised"); }
    interface Shape { int area(int i); }
    record Square(int side) implements Shape { public int area(int i) { return side * side + i; } }

    static int measure(Shape shape, int i) {
        if (i < 0) throw new IllegalArgumentException("negative: " + i);
        return shape.area(i) * SCALE + new Square(i % 5).area(1);
    }

    public static void main(String[] args) {
        long sum = 0;
        Shape shape = new Square(4);
        for (int i = 0; i < 100_000; i++) sum += measure(shape, i);
        System.out.println("sum " + sum);
    }
}
class Orphan extends Absent {}
class Absent {}
"""


def write_jar(jar, classes, names):
    """Its size and its time do not depend on what the classes hold."""
    with zipfile.ZipFile(jar, "w") as archive:
        for name in names:
            archive.writestr(zipfile.ZipInfo(name), (classes / name).read_bytes())
    os.utime(jar, (1e9, 1e9))
    return jar


@pytest.fixture(scope="module")
def versions(javac):
    return {modulus: javac({"Job": JOB, "Other": OTHER % modulus}) for modulus in (7, 9)}


@pytest.fixture(scope="module")
def exported(tmp_path_factory, versions):
    """A cache that one run has warmed, as a file, and the jar that they ran."""
    folder = tmp_path_factory.mktemp("exported")
    jar = write_jar(folder / "job.jar", versions[7], ["Job.class", "Other.class"])
    tool = tool_of(pyjvm_command(folder / "cache"))
    tool("warm", "--", *ONLY_JOB, "-cp", jar, "Job").checked()
    tool("cache", "export", folder / "cache.zip").checked()
    return folder / "cache.zip", jar


@pytest.fixture
def tool(cold_pyjvm):
    return tool_of(cold_pyjvm)


@pytest.fixture
def imported(cold_pyjvm, tool, exported):
    """A VM with that cache at another path, and no C compiler."""
    tool("cache", "import", exported[0]).checked()
    return replace(cold_pyjvm, variables=cold_pyjvm.variables | NO_COMPILER).with_options(LOG)


def test_warm_passes_on_the_output_and_the_status(tool, hotspot, versions):
    job = ("-cp", versions[7], "Job")
    result = tool("warm", "--", *ONLY_JOB, *job)
    result.assert_same_as(hotspot(*job))
    assert re.search(r"Compiled [1-9]\d* methods", result.stderr)
    assert tool("warm", "--", *ONLY_JOB, "-cp", versions[7], "Missing").status == 1


def test_warm_says_so_if_there_is_no_compiler(tool, versions):
    result = tool("warm", "--", "-cp", versions[7], "Job", env={"CC": "no-such-compiler"})
    assert result.status == 1
    assert re.search("Error: cannot compile: .*no-such-compiler", result.stderr)


def test_an_imported_cache_works_read_only(imported, hotspot, exported, tmp_path):
    cache, job = tmp_path / "cache", ("-cp", exported[1], "Job")
    paths, before = [cache, *cache.rglob("*")], all_files(cache)
    assert {path.stat().st_mode & 0o077 for path in paths} == {0}
    assert list(cache.glob("boot/*.snapshot"))
    for path in paths:
        path.chmod(0o500)
    unprivileged = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    result = replace(imported, words=(*unprivileged, *imported.words))(*job)
    assert "Job::round" in cached(result)
    assert answer(result) == answer(hotspot(*job))
    assert all_files(cache) == before
    for path in paths:
        path.chmod(0o700)


def test_a_public_cache_can_be_read_by_all_and_is_still_used(tool, imported, exported, tmp_path):
    tool("cache", "import", "--public", exported[0]).checked()
    paths = [tmp_path / "cache", *(tmp_path / "cache").rglob("*")]
    assert {path.stat().st_mode & 0o066 for path in paths} == {0o044}
    assert "Job::round" in cached(imported("-cp", exported[1], "Job"))


def test_a_jar_that_changes_with_the_same_size_and_time(imported, hotspot, versions, tmp_path):
    jar, sizes = tmp_path / "job.jar", set()
    for modulus in 7, 9:
        sizes.add(write_jar(jar, versions[modulus], ["Job.class", "Other.class"]).stat().st_size)
        result = imported("-cp", jar, "Job")
        assert modulus == 9 or "Job::round" in cached(result)
        assert answer(result) == answer(hotspot("-cp", jar, "Job"))
    assert len(sizes) == 1


def test_another_class_path_order_or_other_properties(imported, hotspot, exported, versions):
    jar, other = exported[1], versions[9]
    for options in (
        ("-cp", f"{other}:{jar}"),
        ("-cp", f"{jar}:{other}"),
        ("-Dpin=4", "-Dkey=abc", "-cp", jar),
        ("-ea", "-XX:TieredStopAtLevel=1", "-cp", jar),
    ):
        assert answer(imported(*options, "Job")) == answer(hotspot(*options, "Job"))


def test_another_jdk(imported, hotspot, exported):
    job = ("-cp", exported[1], "Job")
    assert answer(imported.with_full_jdk()(*job)) == answer(hotspot(*job))


@pytest.mark.parametrize("pattern", [".", "code", "code/*", "code/*/index", "code/*/*.so"])
def test_code_that_others_can_change_is_not_loaded(imported, exported, tmp_path, pattern):
    for path in tmp_path.glob(f"cache/{pattern}"):
        path.chmod(0o777)
    assert cached(imported("-cp", exported[1], "Job")) == set()


def test_code_runs_on_better_processors_and_not_on_worse(tool, imported, exported):
    if " avx2" not in Path("/proc/cpuinfo").read_text():
        pytest.skip("needs AVX2")
    job = ("-cp", exported[1], "Job")
    assert cached(imported(*job, env=LOWER_LEVEL)) == set()
    tool("cache", "clear").checked()
    tool("warm", "--", *ONLY_JOB, *job, env=LOWER_LEVEL).checked()
    assert "Job::round" in cached(imported(*job)) & cached(imported(*job, env=LOWER_LEVEL))


def test_info_counts_and_clear_removes_only_what_is_ours(tool, imported, tmp_path):
    cache = tmp_path / "cache"
    (cache / "notes").write_text("mine")
    info = tool("cache", "info").checked().stdout
    assert info.startswith(f"{cache}\n")
    assert re.search(r"with [1-9]\d* compiled methods", info)
    tool("cache", "clear").checked()
    assert os.listdir(cache) == ["notes"]
    assert "0 bytes in all" in tool("cache", "info").checked().stdout
    assert "nothing in" in tool("cache", "export", tmp_path / "empty.zip").stderr


def adding(name, mode=0o100600, size=1):
    def change(file):
        member = zipfile.ZipInfo(name)
        member.external_attr, member.compress_type = mode << 16, zipfile.ZIP_DEFLATED
        with zipfile.ZipFile(file, "a") as archive:
            archive.writestr(member, bytes(size))

    return change


def flip_a_byte(file):
    data = bytearray(file.read_bytes())
    data[len(data) // 2] ^= 0xFF
    file.write_bytes(data)


def with_manifest(text):
    def change(file):
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr("pyjvm-cache.json" if text else "other", text)

    return change


BAD_ARCHIVES = {
    "outside": (adding("../escaped"), "does not belong"),
    "library": (adding("libraries/0/libjava.so"), "does not belong"),
    "link": (adding(f"classes/{'0' * 16}", mode=0o120777), "does not belong"),
    "large": (adding(f"classes/{'0' * 16}", size=21 << 20), "the limit is"),
    "changed": (flip_a_byte, "cannot import"),
    "cut": (lambda file: os.truncate(file, file.stat().st_size // 2), "not a zip file"),
    "foreign": (with_manifest(""), "did not write it"),
    "format": (with_manifest("[1]"), "format is unknown"),
    "build": (with_manifest('{"format": 1, "build": 1}'), "another build"),
}


@pytest.mark.parametrize(("change", "message"), BAD_ARCHIVES.values(), ids=BAD_ARCHIVES)
def test_a_bad_archive_is_refused_and_changes_nothing(tool, exported, tmp_path, change, message):
    file = tmp_path / "bad.zip"
    shutil.copy(exported[0], file)
    change(file)
    result = tool("cache", "import", "--cache-size=20", file)
    assert result.status == 1
    assert result.stderr.startswith(f"Error: cannot import {file}: ")
    assert message in result.stderr
    assert list(all_files(tmp_path)) == [file]


def test_compile_runs_nothing_and_its_code_stands_in(tool, cold_pyjvm, hotspot, javac, tmp_path):
    classes = javac({"Noisy": NOISY})
    jar = write_jar(tmp_path / "noisy.jar", classes, set(os.listdir(classes)) - {"Absent.class"})
    result = tool("compile", jar).checked()
    assert "initialised" not in result.stdout + result.stderr
    assert "Skipped Orphan: java.lang.NoClassDefFoundError: Absent" in result.stderr
    job = ("-Dscale=5", "-cp", jar, "Noisy")
    only = ("-Xbatch", "-XX:CompileOnly=Noisy::measure", LOG)
    without = cold_pyjvm(*only, *job, env=NO_COMPILER)
    assert "Noisy::measure" in cached(without)
    assert answer(without) == answer(hotspot(*job))
    assert "Noisy::measure" not in cached(cold_pyjvm(*only, *job))


def test_compile_refuses_what_is_no_jar(tool, tmp_path):
    (tmp_path / "text.jar").write_text("text")
    result = tool("compile", tmp_path / "text.jar")
    assert result.status == 1
    assert "text.jar is not a jar" in result.stderr
