"""Scripts and packages that were written for JPype give the same results on pyjvm."""

import os
import sys
import zipfile

import pytest

from tests.support.folders import ROOT
from tests.support.guests import run_alone
from tests.support.jpype_scripts import H2_JAR, JOBS, run_script
from tests.support.vms import Command


@pytest.fixture
def compare(pyjvm, tmp_path):
    def run_on_both(job, *arguments, command=pyjvm):
        expected, found = (
            run_script(command, backend, JOBS / job, *arguments, cwd=tmp_path).checked()
            for backend in ("jpype", "pyjvm")
        )
        found.assert_same_as(expected)
        return found.stdout

    return run_on_both


@pytest.fixture
def h2_jar():
    if not H2_JAR.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs `apt-get install libh2-java`")
    return H2_JAR


@pytest.mark.parametrize("strings", ["convert", "keep"])
def test_surface(compare, strings):
    assert "['fig', 'pear', 'apple']" in compare("surface.py", strings)


def test_jaydebeapi(compare, h2_jar):
    assert "1099511627776, 3, 'Zoë 😀'" in compare("database.py", h2_jar)


def test_tabula(compare):
    assert compare("tables.py").count("Gold,79,19.3") == 2


def test_mpxj(compare, pyjvm):
    """It needs the charset MacRoman, which the default class library lacks."""
    output = compare("schedule.py", "MPX", "MSPDI", command=pyjvm.with_full_jdk())
    assert output.count("3\tPaint [2]") == 2


def test_the_guide(pyjvm, h2_jar, tmp_path):
    python = Command((sys.executable, "-m", "doctest", "-v"), pyjvm.variables)
    assert "Test passed" in python(ROOT / "docs/jpype.md", cwd=tmp_path).checked().stdout


def installed():
    import pyjvm.compat.jpype

    pyjvm.compat.jpype.install()
    return __import__("jpype")


def packages_and_late_jars(jar):
    jpype = installed()
    jpype.startJVM()
    with pytest.raises(ModuleNotFoundError):
        __import__("shop.in_")
    jpype.addClassPath(jar)
    jpype.addClassPath("/no/such.jar")
    jpype.imports.registerDomain("store", alias="shop")
    from shop.in_ import Till
    from store.in_ import Till as Aliased

    assert Till.total() == 3 and Aliased is Till is jpype.JPackage("shop").in_.Till
    assert dir(jpype.JPackage("shop.in")) == ["Till"]
    assert jpype.getClassPath().split(os.pathsep) == [jar, "/no/such.jar"]

    jpype.shutdownJVM()
    with pytest.raises(jpype.JVMNotRunning):
        jpype.JClass("shop.in.Till")
    jpype.startJVM()
    from shop.in_ import Till as Again

    assert Again is not Till and Again.total() == 3


def test_packages_of_a_jar_without_folders_added_late_and_after_a_restart(pyjvm, javac, tmp_path):
    source = "package shop.in; public class Till { public static int total() { return 3; } }"
    classes = javac({"shop/in/Till": source})
    with zipfile.ZipFile(tmp_path / "shop.jar", "w") as jar:
        jar.write(classes / "shop/in/Till.class", "shop/in/Till.class")
    run_alone(pyjvm, packages_and_late_jars, tmp_path / "shop.jar").checked()


def refusals():
    jpype = installed()
    with pytest.raises(RuntimeError, match="Nonsense"):
        jpype.startJVM("-XX:+Nonsense")
    with pytest.raises(TypeError, match="twice"):
        jpype.startJVM("-Djava.class.path=a", classpath="b")
    assert not jpype.isJVMStarted()


def too_late():
    __import__("jpype")
    with pytest.raises(RuntimeError, match="before that"):
        installed()


@pytest.mark.parametrize("scenario", [refusals, too_late])
def test_errors(pyjvm, scenario):
    run_alone(pyjvm, scenario).checked()
