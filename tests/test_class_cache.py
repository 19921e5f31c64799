"""The class cache never changes what a program does, whatever happens to the jars or to it."""

import os
import random
import shutil
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from elftools.elf.elffile import ELFFile

from builder.paths import PACKAGE
from tests.support.archives import contents, files_in, holding, saying, write_jar
from tests.support.reference import reference_tool

MAIN = """
package app;
public class Main {
    public static void main(String[] names) {
        for (String name : names) {
            try {
                Class<?> found = Class.forName(name);
                Package pack = found.getPackage();
                var source = found.getProtectionDomain().getCodeSource();
                System.out.println(found + " " + found.getClassLoader().getName()
                    + " " + source.getLocation() + " " + (found.getSigners() != null)
                    + " " + pack.isSealed() + " " + pack.getImplementationVersion());
                if (!found.getModule().isNamed()) {
                    System.out.println(found.getResource(found.getSimpleName() + ".class"));
                    System.out.println(found.getConstructor().newInstance());
                }
            } catch (Throwable thrown) {
                System.out.println(thrown.toString().lines().findFirst().get());
            }
        }
    }
}
"""
SECRETS = """
public class Secrets {
    static final String KEPT = System.getenv("SECRET") + System.getProperty("secret");

    public static void main(String[] arguments) throws Exception {
        byte[] file = Secrets.class.getResourceAsStream("lib/First.class").readAllBytes();
        String text = new String(file, "ISO-8859-1").replace("one", arguments[0].substring(0, 3))
            .replace("First.java", arguments[0]);
        Class<?> made = new ClassLoader() {
            Class<?> made = defineClass(null, text.getBytes("ISO-8859-1"), 0, file.length);
        }.made;
        System.out.println(made.getConstructor().newInstance() + KEPT);
    }
}
"""
LIBRARY = ("lib.First", "lib.Second")
NO_COMPILER = "-XX:TieredStopAtLevel=0"


@pytest.fixture(scope="module")
def versions(javac):
    """Two builds of a library, whose files have the same sizes."""
    return {
        text: files_in(javac({f"lib/{name}": saying(name, text) for name in ("First", "Second")}))
        for text in ("one", "two")
    }


@pytest.fixture(scope="module")
def main_jar(javac, tmp_path_factory):
    classes = files_in(javac({"app/Main": MAIN, "Secrets": SECRETS}))
    return write_jar(tmp_path_factory.mktemp("jars") / "main.jar", classes)


@pytest.fixture
def library(versions, tmp_path):
    return write_jar(tmp_path / "library.jar", versions["one"])


@pytest.fixture
def vm(cold_pyjvm):
    return cold_pyjvm.with_options(NO_COMPILER)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "cache" / "classes"


@pytest.fixture
def job(main_jar):
    def arguments(*path, names=LIBRARY):
        return ["-cp", os.pathsep.join(map(str, [main_jar, *path])), "app.Main", *names]

    return arguments


@pytest.fixture
def check(vm, hotspot):
    """Run twice, so that the second run is warm, and require HotSpot's output of both."""

    def run(*arguments):
        expected = hotspot(*arguments).checked()
        for _ in range(2):
            vm(*arguments).assert_same_as(expected)
        return expected.stdout

    return run


def test_a_warm_run_finds_all_that_it_needs(vm, job, library, folder):
    vm(*job(library)).checked()
    (archive,) = holding(folder, b"First.java")
    before = archive.read_bytes()
    assert holding(folder, b"HashMap.java")
    vm(*job(library)).checked()
    assert archive.read_bytes() == before


def test_a_large_archive_gets_a_directory(vm, job, javac, folder, tmp_path):
    names = [f"m{number}" for number in range(2100)]
    methods = "".join(f"int {name}(int a) {{ return a; }}" for name in names)
    calls = "".join(f"{name}(0);" for name in names)
    sources = {
        f"lib/{name}": f"package lib; public class {name} {{ {methods} {{ {calls} }} }}"
        for name in ("First", "Second")
    }
    jar = write_jar(tmp_path / "large.jar", files_in(javac(sources)))
    for count in 1, 2:
        vm(*job(jar, names=LIBRARY[:count])).checked()
        (archive,) = holding(folder, b"First.java")
        before = archive.read_bytes()
        assert before.count(b"PJVD") == count
        vm(*job(jar, names=LIBRARY[:count])).checked()
        assert archive.read_bytes() == before


def test_the_platform_loaders_classes_are_cached(check, job, folder):
    assert "platform jrt:/java.sql" in check(*job(names=["java.sql.Date", "java.sql.Absent"]))
    assert holding(folder, b"java/sql/Date")


def test_a_class_that_changes_behind_the_same_directory_and_time(check, job, versions, tmp_path):
    jar = write_jar(tmp_path / "library.jar", versions["one"], method=zipfile.ZIP_STORED)
    assert "\none\n" in check(*job(jar))
    before = jar.stat()
    jar.write_bytes(jar.read_bytes().replace(b"\x00\x03one", b"\x00\x03two"))
    os.utime(jar, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "\ntwo\n" in check(*job(jar))


def test_the_order_of_jars_and_folders(check, job, library, versions, tmp_path):
    other = write_jar(tmp_path / "other.jar", versions["two"])
    classes = tmp_path / "classes"
    (classes / "lib").mkdir(parents=True)
    (classes / "lib/Second.class").write_bytes(versions["two"]["lib/Second.class"])
    assert "\ntwo\n" not in check(*job(library, other, classes))
    assert "\none\n" not in check(*job(other, library))
    assert {"one", "two"} <= set(check(*job(classes, "absent.jar", library)).split())


def test_the_boot_class_path_comes_first(check, job, library, versions, tmp_path):
    check(*job(library))
    boot = write_jar(tmp_path / "boot.jar", versions["two"])
    assert "\none\n" not in check(f"-Xbootclasspath/a:{boot}", *job(library))


def test_what_manifests_say(check, job, versions, tmp_path):
    first, second = ({name: data} for name, data in sorted(versions["one"].items()))
    manifest = "Sealed: true\nImplementation-Version: 4.2\nClass-Path: rest.jar\n"
    sealed = write_jar(tmp_path / "sealed.jar", first, manifest)
    write_jar(tmp_path / "rest.jar", second)
    assert "package lib is sealed" in check(*job(sealed))
    assert "can't seal package" in check(*job(sealed, names=LIBRARY[::-1]))


def test_a_multi_release_jar(check, job, versions, tmp_path):
    newer = {"META-INF/versions/11/lib/Second.class": versions["two"]["lib/Second.class"]}
    jar = write_jar(tmp_path / "library.jar", versions["one"] | newer, "Multi-Release: true\n")
    assert "\ntwo\n" in check(*job(jar))
    assert "\ntwo\n" not in check("-Djdk.util.jar.version=9", *job(jar))


def test_a_signed_jar(check, job, library, versions, tmp_path):
    check(*job(library))
    store = ["-keystore", tmp_path / "keys", "-storepass", "password"]
    key = ["-genkeypair", "-keyalg", "EC", "-alias", "test", "-dname", "CN=test"]
    for tool, words in ("keytool", key), ("jarsigner", [library, "test"]):
        subprocess.run([reference_tool(tool), *store, *words], check=True, capture_output=True)
    assert "library.jar true" in check(*job(library))
    part = write_jar(tmp_path / "part.jar", {"lib/First.class": versions["one"]["lib/First.class"]})
    assert "signer information does not match" in check(*job(part, library, names=LIBRARY[::-1]))


def test_entries_that_are_not_what_they_should_be(check, job, versions, tmp_path):
    first = versions["one"]["lib/First.class"]
    files = {"lib/First.class": first[:-9], "lib/Other.class": first, "lib/Folder.class/": b""}
    files |= {"lib/Empty.class": b"", "java/evil/First.class": first}
    names = ["lib.First", "lib.Other", "lib.Folder", "lib.Empty", "java.evil.First", "lib.Absent"]
    check(*job(write_jar(tmp_path / "bad.jar", files), names=names))


def test_a_jar_with_damaged_data_or_a_prefix(check, job, library):
    data = library.read_bytes()
    start = data.index(b"lib/First.class") + len("lib/First.class")
    library.write_bytes(b"#!/bin/sh\n" + data[:start] + b"\xff" * 8 + data[start + 8 :])
    assert {"java.lang.ClassNotFoundException:", "one"} <= set(check(*job(library)).split())


def test_verification_follows_the_classes_that_it_relied_on(check, job, javac, tmp_path):
    user = saying("User", "verified").replace("{", "{ Base cast(Sub sub) { return sub; }", 1)
    sources = {"lib/User": user, "lib/Base": "package lib; class Base {}"}
    files = files_in(javac(sources | {"lib/Sub": "package lib; class Sub extends Base {}"}))
    unrelated = files_in(javac({"lib/Sub": "package lib; class Sub {}"}))
    related = {"lib/Sub.class": files.pop("lib/Sub.class")}
    users = write_jar(tmp_path / "users.jar", files)
    arguments = job(users, tmp_path / "sub.jar", names=["lib.User"])
    for version, outcome in (unrelated, "VerifyError"), ({}, "NoClassDefFoundError: lib/Sub"):
        write_jar(tmp_path / "sub.jar", related)
        assert "verified" in check(*arguments)
        write_jar(tmp_path / "sub.jar", version)
        assert outcome in check(*arguments)


def test_options_that_change_what_is_accepted(check, job, versions, tmp_path):
    first = versions["one"]["lib/First.class"]
    jar = write_jar(tmp_path / "new.jar", {"lib/First.class": first[:4] + b"\xff\xff" + first[6:]})
    assert "\none\n" in check("--enable-preview", *job(jar))
    assert "UnsupportedClassVersionError" in check(*job(jar))


def test_another_class_library(vm, job, library, folder):
    expected = vm(*job(library)).checked()
    vm.with_full_jdk()(*job(library)).assert_same_as(expected)
    assert len(holding(folder, b"HashMap.java")) == 2


def test_another_build(vm, job, library, folder, tmp_path):
    expected = vm(*job(library)).checked()
    copy = shutil.copytree(PACKAGE, tmp_path / "other" / "pyjvm")
    (extension,) = copy.glob("_vm.*.so")
    with extension.open("r+b") as file:
        note = ELFFile(file).get_section_by_name(".note.gnu.build-id")
        file.seek(note["sh_offset"] + note["sh_size"] - 8)
        file.write(b"another!")
    vm(*job(library), env={"PYTHONPATH": str(copy.parent)}).assert_same_as(expected)
    assert len(holding(folder, b"First.java")) == 2


def scatter(data):
    damaged, chance = bytearray(data), random.Random(1)
    for _ in range(len(data) // 500):
        damaged[chance.randrange(len(data))] ^= 1 << chance.randrange(8)
    return bytes(damaged)


DAMAGE = {
    "text": lambda data: data.replace(b"one", b"two"),
    "bits": scatter,
    "cut": lambda data: data[: len(data) // 2 + 1],
    "index": lambda data: data[:16] + b"\xff" * 64 + data[80:],
    "zeroes": lambda data: bytes(len(data)),
    "empty": lambda _: b"",
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_damage_is_a_miss_and_is_repaired(vm, job, library, folder, damage):
    expected = vm(*job(library)).checked()
    (archive,) = holding(folder, b"First.java")
    for name, data in contents(folder).items():
        (folder / name).write_bytes(damage(data))
    damaged = archive.read_bytes()
    vm(*job(library)).assert_same_as(expected)
    repaired = archive.read_bytes()
    vm(*job(library)).assert_same_as(expected)
    assert damaged != repaired == archive.read_bytes()


def test_processes_that_fill_it_at_once(vm, job, library, folder):
    vm = vm.with_options("-Xshare:off")  # a run from a snapshot adds none of its classes
    with ThreadPoolExecutor(6) as pool:
        outputs = set(pool.map(lambda _: vm(*job(library)).checked().stdout, range(12)))
    assert outputs == {vm("-XX:ClassCacheSize=0", *job(library)).stdout}
    (image,) = holding(folder, b"HashMap.java")
    assert image.read_bytes().count(b"\0Object.java") == 1


def test_it_is_private(vm, job, library, folder):
    vm(*job(library)).checked()
    assert {path.stat().st_mode & 0o077 for path in [folder, *folder.iterdir()]} == {0}


@pytest.mark.parametrize("shared", ["folder", "files"])
def test_what_others_can_write_to_is_not_mapped(vm, javac, folder, shared):
    source = """void main() throws Exception {
        IO.print(Files.readString(Path.of("/proc/self/maps")));
    }"""
    arguments = ["-cp", javac({"Maps": source}), "Maps"]
    vm(*arguments).checked()
    assert str(folder) in vm(*arguments).stdout
    for path in [folder] if shared == "folder" else folder.iterdir():
        path.chmod(0o777)
    assert str(folder) not in vm(*arguments).checked().stdout


def test_a_folder_that_cannot_be_made_or_filled(vm, job, library, tmp_path):
    expected = vm("-XX:ClassCacheSize=0", *job(library)).checked()
    assert not (tmp_path / "cache" / "classes").exists()
    vm(*job(library), env={"PYJVM_CACHE_DIR": str(library / "cache")}).assert_same_as(expected)
    limited = replace(vm, words=("prlimit", "--fsize=1000000", *vm.words))
    for command in limited, limited, vm:
        command(*job(library)).assert_same_as(expected)


def test_a_read_only_folder_is_left_as_it_is(vm, job, library, folder):
    vm(*job(names=[])).checked()
    before = contents(folder)
    for path in [folder, *folder.iterdir()]:
        path.chmod(0o500)
    unprivileged = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    assert "\none\n" in replace(vm, words=(*unprivileged, *vm.words))(*job(library)).stdout
    assert contents(folder) == before
    folder.chmod(0o700)


def test_the_least_recently_used_go_first(vm, job, library, folder):
    folder.mkdir(0o700, parents=True)
    for age, name in enumerate(["newer", "older", "oldest"], 1):
        (folder / name).write_bytes(bytes(600_000))
        os.utime(folder / name, (1e9 - age, 1e9 - age))
    vm("-XX:ClassCacheSize=1m", *job(library)).checked()
    assert contents(folder).keys() & {"newer", "older", "oldest"} == {"newer"}
    assert max(map(len, contents(folder).values())) <= 1 << 20


def test_run_time_data_stays_out(vm, main_jar, library, folder):
    path, variables = f"{main_jar}:{library}", {"SECRET": "hunter-env"}
    result = vm("-Dsecret=hunter-key", "-cp", path, "Secrets", "hunter-arg", env=variables)
    assert result.checked().stdout == "hunhunter-envhunter-key\n"
    assert holding(folder, b"Secrets.java")
    assert not holding(folder, b"hunter-") + holding(folder, bytes(library))


def test_records_hold_no_stray_memory(vm, job, library, tmp_path):
    """With MALLOC_PERTURB_, glibc fills what it hands out with that byte."""
    for fill in "1", "2":
        variables = {"PYJVM_CACHE_DIR": str(tmp_path / fill), "MALLOC_PERTURB_": fill}
        vm(*job(library), env=variables).checked()
    archives = [holding(tmp_path / fill / "classes", b"Main.java")[0] for fill in "12"]
    assert archives[0].read_bytes() == archives[1].read_bytes()
