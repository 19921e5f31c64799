"""The class cache serves folders, the module path and a program's own class loaders."""

import zipfile

import pytest

from tests.support.archives import files_in, holding, saying, write_jar

LOADING = """
import java.net.*;
import java.nio.file.*;
import java.security.*;
import java.util.Arrays;

public class Loading {
    /** Reads class files itself, and puts `change` in place of "one". */
    static class Own extends SecureClassLoader {
        final URL source;
        final String change;

        Own(URL source, String change) { this.source = source; this.change = change; }

        @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
            try (var files = new URLClassLoader(new URL[] {source}, null);
                 var stream = files.getResourceAsStream(name.replace('.', '/') + ".class")) {
                byte[] file = new String(stream.readAllBytes(), "ISO-8859-1")
                    .replace("one", change).getBytes("ISO-8859-1");
                var codeSource = new CodeSource(source, (CodeSigner[]) null);
                return defineClass(name, file, 0, file.length, codeSource);
            } catch (java.io.IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    static URL url(String path) {
        try {
            return Path.of(path).toUri().toURL();
        } catch (MalformedURLException e) {
            throw new IllegalArgumentException(e);
        }
    }

    static void show(ClassLoader loader, String name) {
        try {
            Class<?> found = loader.loadClass(name);
            System.out.println(found.getConstructor().newInstance()
                + " " + found.getModule().getName()
                + " " + found.getProtectionDomain().getCodeSource().getLocation()
                + " " + found.getPackage().isSealed());
        } catch (Throwable thrown) {
            System.out.println(thrown + " at " + thrown.getStackTrace()[0].getMethodName());
        }
    }

    public static void main(String[] words) throws Exception {
        URL[] path = Arrays.stream(words).skip(1).map(Loading::url).toArray(URL[]::new);
        ClassLoader loader = switch (words[0]) {
            case "system" -> ClassLoader.getSystemClassLoader();
            case "url", "closed" -> new URLClassLoader(path);
            case "own" -> new Own(path[0], "one");
            case "changing" -> new Own(path[0], "?!?");
            default -> new URLClassLoader(new URL[] {
                url(Files.copy(Path.of(words[1]), Path.of(words[1] + ".copy")).toString())});
        };
        show(loader, "lib.First");
        if (words[0].equals("closed")) ((URLClassLoader) loader).close();
        show(loader, "lib.Second");
        show(loader, "lib.Third");
    }
}
"""
NAMES = ("First", "Second", "Third")


@pytest.fixture(scope="module")
def classes(javac):
    sources = {f"lib/{name}": saying(name, "one") for name in NAMES}
    return files_in(javac(sources | {"module-info": "module lib { exports lib; }"}))


@pytest.fixture(scope="module")
def main(javac):
    return javac({"Loading": LOADING})


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "cache" / "classes"


@pytest.fixture
def check(cold_pyjvm, hotspot):
    def run(*arguments):
        expected = hotspot(*arguments).checked()
        for _ in range(2):
            cold_pyjvm("-XX:TieredStopAtLevel=0", *arguments).assert_same_as(expected)
        return expected.stdout

    return run


def write_folder(path, files):
    (path / "lib").mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (path / name).write_bytes(data)
    return path


def write_stored_jar(path, files):
    return write_jar(path.with_suffix(".jar"), files, method=zipfile.ZIP_STORED)


WAYS = {
    "class path": lambda main, place: ["-cp", f"{main}:{place}", "Loading", "system"],
    "module path": lambda main, place: [
        *["-p", place, "--add-modules", "lib", "-cp", main, "Loading", "system"]
    ],
    "url": lambda main, place: ["-cp", main, "Loading", "url", place],
    "own": lambda main, place: ["-cp", main, "Loading", "own", place],
}


@pytest.mark.parametrize("write", [write_folder, write_stored_jar])
@pytest.mark.parametrize("way", WAYS.values(), ids=WAYS)
def test_classes_are_cached_and_never_stale(check, main, classes, folder, tmp_path, way, write):
    place = write(tmp_path / "a library", classes)
    assert (
        check(*way(main, place)).count("one lib" if "-p" in way(main, place) else "one null") == 3
    )
    assert all(holding(folder, f"{name}.java".encode()) for name in NAMES)
    write(place, {name: data.replace(b"\3one", b"\3two") for name, data in classes.items()})
    assert check(*way(main, place)).count("two ") == 3


def test_a_url_loader_checks_each_jar_of_a_package(check, main, classes, tmp_path):
    third = {"lib/Third.class": classes["lib/Third.class"]}
    others = {name: classes[name] for name in classes.keys() - third.keys()}
    sealed = write_jar(tmp_path / "sealed.jar", others, "Sealed: true\n")
    rest = write_jar(tmp_path / "rest.jar", third)
    assert "package lib is sealed" in check("-cp", main, "Loading", "url", sealed, rest)
    assert check("-cp", main, "Loading", "closed", sealed).count("ClassNotFoundException") == 2


def test_a_url_loader_finds_versions_and_faults(check, main, classes, tmp_path):
    second = classes["lib/Second.class"]
    files = classes | {
        "META-INF/versions/11/lib/Second.class": second.replace(b"\3one", b"\3two"),
        "lib/Third.class": classes["lib/Third.class"][:-9],
    }
    jar = write_jar(tmp_path / "library.jar", files, "Multi-Release: true\n")
    assert {"two", "Truncated"} <= set(check("-cp", main, "Loading", "url", jar).split())


@pytest.mark.parametrize("write", [write_folder, write_stored_jar])
def test_what_a_loader_has_changed_stays_out(check, main, classes, folder, tmp_path, write):
    assert "?!?" in check("-cp", main, "Loading", "changing", write(tmp_path / "lib", classes))
    assert not holding(folder, b"First.java")


def test_a_jar_that_the_program_wrote_stays_out(cold_pyjvm, main, classes, folder, tmp_path):
    jar = write_jar(tmp_path / "library.jar", classes)
    result = cold_pyjvm("-XX:TieredStopAtLevel=0", "-cp", main, "Loading", "copy", jar)
    assert result.checked().stdout.count("one null") == 3
    assert not any(holding(folder, f"{name}.java".encode()) for name in NAMES)
