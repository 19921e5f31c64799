"""The boot snapshot is used from a program's third run on, and never changes what it does."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import pyjvm
from pyjvm.launcher.library import Library
from tests.support.guests import run_alone
from tests.support.vms import pyjvm_command

SOURCE = """
import java.nio.charset.Charset;
import java.nio.file.*;
import java.util.*;

public class Facts {
    public static void main(String[] classes) throws Exception {
        System.err.print(Files.readString(Path.of("/proc/self/maps")).contains(".snapshot"));
        System.out.printf("%,.2f é %s%n", 1234.5, Locale.getDefault());
        System.out.println(List.of(System.getProperty("secret", ""), Charset.defaultCharset()));
        System.out.println(System.getenv("SECRET") + " " + Path.of("").toAbsolutePath());
        System.out.println(Runtime.getRuntime().availableProcessors());
        System.out.println(Integer.valueOf(500) == Integer.valueOf(500));
        System.out.println(HashMap.class.desiredAssertionStatus());
        System.out.println(ModuleLayer.boot().findModule("java.sql").isPresent());
        try {
            new ArrayList<>(-1);
        } catch (IllegalArgumentException refusal) {
            System.out.println(refusal);
        }
        for (String name : classes) {
            Class.forName(name).getMethod("now").invoke(null).toString();
        }
    }
}
"""
OTHER_RUNS = {
    "properties": (["-Dsecret=other", "-Duser.language=de", "-Dfile.encoding=ISO-8859-1"], {}),
    "environment": ([], {"SECRET": "other", "LC_ALL": "C"}),
    "machine": (["-XX:ActiveProcessorCount=7", "-XX:AutoBoxCacheMax=1000", "-Xmx20m"], {}),
    "modules": (["--limit-modules=java.base", "-esa"], {}),
}


def vm_with(cache):
    return pyjvm_command(cache).with_options("-XX:TieredStopAtLevel=0")


def is_restored(result):
    return {"true": True, "false": False}[result.checked().stderr]


def snapshot_in(cache):
    [file] = cache.glob("boot/*.snapshot")
    return file


@pytest.fixture(scope="module")
def job(javac):
    return "-cp", javac({"Facts": SOURCE}), "Facts"


@pytest.fixture(scope="module")
def planned(job, tmp_path_factory):
    """A cache after one run."""
    cache = tmp_path_factory.mktemp("planned") / "cache"
    vm_with(cache)("-Dsecret=hunter-one", *job, env={"SECRET": "hunter-two"}).checked()
    return cache


@pytest.fixture(scope="module")
def warm(planned, job, tmp_path_factory):
    """A cache after two, and what the second did."""
    cache = shutil.copytree(planned, tmp_path_factory.mktemp("warm") / "cache")
    return cache, vm_with(cache)(*job).checked()


@pytest.fixture
def cache(warm, tmp_path):
    return shutil.copytree(warm[0], tmp_path / "cache")


@pytest.fixture
def other_home(tmp_path):
    """The same JDK, as another machine would have it."""
    home = Path(Library(None).home)
    shutil.copytree(home, tmp_path / "jdk", copy_function=os.symlink)
    (tmp_path / "jdk/lib/modules").unlink()
    shutil.copy2(home / "lib/modules", tmp_path / "jdk/lib/modules")
    return tmp_path / "jdk"


def test_the_third_run_is_restored(cache, warm, job):
    second = warm[1]
    third = vm_with(cache)(*job)
    assert (is_restored(second), is_restored(third)) == (False, True)
    third.assert_same_as(second)


@pytest.mark.parametrize("kind", OTHER_RUNS)
def test_another_run_sees_its_own_settings(cache, job, hotspot, tmp_path, kind):
    options, variables = OTHER_RUNS[kind]
    result = vm_with(cache)(*options, *job, env=variables, cwd=tmp_path)
    assert is_restored(result)
    result.assert_same_as(hotspot(*options, *job, env=variables, cwd=tmp_path))


@pytest.mark.parametrize(
    "option", ["-Xshare:off", "--finalization=disabled", "-Xbootclasspath/a:.", "-Xmx8m"]
)
def test_options_that_it_does_not_suit_go_without(cache, job, option):
    assert not is_restored(vm_with(cache)(option, *job))


def test_nothing_of_a_run_is_in_it(planned, warm, job, tmp_path):
    """That includes addresses, which differ in each process: see runtime/loading/adoption."""
    cache = shutil.copytree(planned, tmp_path / "cache")
    vm_with(cache)("-Dsecret=hunter-3", *job, env={"SECRET": "hunter-4"}, cwd=tmp_path).checked()
    is_same = snapshot_in(cache).read_bytes() == snapshot_in(warm[0]).read_bytes()
    assert is_same
    files = [*planned.glob("boot/*"), *cache.glob("boot/*")]
    assert [file for file in files if b"hunter" in file.read_bytes()] == []


@pytest.mark.parametrize("damage", ["start", "middle", "end", "cut", "empty"])
def test_a_damaged_file_is_made_again(cache, warm, job, damage):
    data = bytearray(snapshot_in(cache).read_bytes())
    if damage in ("cut", "empty"):
        del data[len(data) // 2 if damage == "cut" else 0 :]
    else:
        data[{"start": 20, "middle": len(data) // 2, "end": -100}[damage]] ^= 1
    snapshot_in(cache).write_bytes(data)
    results = [vm_with(cache)(*job) for _ in range(3)]
    assert [is_restored(result) for result in results] == [False, False, True]
    assert {result.stdout for result in results} == {warm[1].stdout}


def test_a_folder_that_others_can_write_to_is_not_used(cache, job):
    (cache / "boot").chmod(0o777)
    assert not is_restored(vm_with(cache)(*job))


def test_it_counts_against_the_bound_on_the_cache(planned, job, tmp_path):
    cache = shutil.copytree(planned, tmp_path / "cache")
    vm_with(cache)("-XX:CacheSize=1m", *job).checked()
    assert list(cache.glob("boot/*.snapshot")) == []


def test_it_grows_with_what_the_program_uses(cache, job):
    size = snapshot_in(cache).stat().st_size
    for _ in range(2):
        vm_with(cache)(*job, "java.time.ZonedDateTime", "java.time.chrono.JapaneseDate").checked()
    assert snapshot_in(cache).stat().st_size > size
    assert is_restored(vm_with(cache)(*job))


def test_it_serves_a_copy_of_the_jdk_from_a_read_only_folder(cache, warm, job, other_home):
    (cache / "boot").chmod(0o500)
    before = sorted(cache.glob("boot/*"))
    vm = vm_with(cache)
    unprivileged = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    result = replace(vm, words=(*unprivileged, *vm.words))("--java-home", other_home, *job)
    (cache / "boot").chmod(0o700)
    assert is_restored(result)
    result.assert_same_as(warm[1])
    assert sorted(cache.glob("boot/*")) == before


def test_a_changed_jdk_is_noticed_whatever_its_size_and_time(cache, job, other_home):
    assert is_restored(vm_with(cache)("--java-home", other_home, *job))
    image = other_home / "lib/modules"
    status = image.stat()
    image.write_bytes(image.read_bytes().replace(b"Illegal Capacity: ", b"Changed Capacity: "))
    os.utime(image, ns=(status.st_atime_ns, status.st_mtime_ns))
    result = vm_with(cache)("--java-home", other_home, *job)
    assert not is_restored(result)
    assert "Changed Capacity: -1" in result.stdout


def start_vms():
    def start():
        vm = pyjvm.JVM(options=["-XX:TieredStopAtLevel=0"])
        assert vm.load("java.lang.String").format("%03d", 7) == "007"
        return vm

    for _ in range(3):
        start().close()
    assert ".snapshot" not in Path("/proc/self/maps").read_text()
    with start(), start():
        assert ".snapshot" in Path("/proc/self/maps").read_text()
    assert list(Path(os.environ["PYJVM_CACHE_DIR"]).glob("boot/*.plan")) == []


def test_the_python_api_uses_it_too(cold_pyjvm):
    run_alone(cold_pyjvm, start_vms).checked()
