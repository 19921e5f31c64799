"""pyjvm-tool stubs writes files that mypy accepts, and that tell it the right things."""

import re
import sys
import zipfile
from pathlib import Path

import pytest

from pyjvm.tools.stubs.model import ANY, ARRAY, METHOD_VARIABLE, VARIABLE, Type
from pyjvm.tools.stubs.signatures import Signature
from tests.support.folders import ROOT
from tests.support.vms import Command

# Each line that ends in a comment must draw that error, and no other line any.
USES = """\
from typing import Any, assert_type

from java.util import List
from shop.in_ import Shelf

shelf = Shelf("a")
assert_type(shelf, Shelf[str])
assert_type(shelf[0], str)
assert_type([item for item in shelf], list[str])
assert_type(shelf.iterator().next(), str)
assert_type(shelf.add("b"), bool)
assert_type(shelf.add(1.0, 2, 3), str)
assert_type((shelf.weigh(1), shelf.weigh("g"), Shelf.weigh(True)), tuple[int, str, bool])
assert_type(shelf.label(lambda item: len(item)).text, int)
assert_type(shelf.index()["a"].get(0), int)
assert_type((shelf.from_, shelf.size_, shelf.size(), Shelf.LIMIT), tuple[str, int, int, int])
assert_type(Shelf.Side.None_.name(), str)
assert_type(Shelf.none(), List[Any])
assert_type(shelf.absent(), Any)
Shelf.sum(1, 2.5), Shelf.sum([1.0]), shelf.addAll(["c"]), Shelf.Slot(shelf, [])
shelf.sort(lambda first, second: len(first) - len(second))
try:
    shelf.java()
except Shelf.Jammed as error:
    assert_type(error.getMessage(), str)
shelf.add(1)  # call-overload
shelf.get("a")  # arg-type
shelf.get(index=0)  # call-arg
shelf.guarded()  # attr-defined
Shelf.LIMIT = 4  # misc
"""


@pytest.fixture(scope="module")
def project(tool, javac, tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    classes = javac({"shop/in/Shelf": Path(__file__).with_name("Shelf.java").read_text()}, "-g")
    with zipfile.ZipFile(folder / "shop.jar", "w") as jar:
        for file in classes.rglob("Shelf*.class"):
            jar.write(file, file.relative_to(classes))
    tool("stubs", "shop.jar", cwd=folder).checked()
    return folder


def test_mypy_accepts_the_stubs_and_checks_their_users(project):
    (project / "uses.py").write_text(USES)
    search_path = {"MYPYPATH": f"typings:{ROOT}"}
    mypy = Command(
        (sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent"), search_path
    )
    report = mypy("typings", "uses.py", cwd=project).stdout
    expected = [
        ("uses.py", str(number), line.partition("# ")[2])
        for number, line in enumerate(USES.splitlines(), 1)
        if "# " in line
    ]
    assert re.findall(r"^(.*?):(\d+): error: .*\[(.*)\]$", report, re.MULTILINE) == expected, report


def test_parameters_have_their_names(project):
    text = (project / "typings/shop/in_/__init__.pyi").read_text()
    assert re.search(r"def add\(self, weight: \S+, price: \S+, tax: \S+, /\)", text)
    assert "def label(self, lambda_: " in text


def test_bad_input_is_named(tool, tmp_path):
    (tmp_path / "text.jar").write_text("no archive")
    with zipfile.ZipFile(tmp_path / "damaged.jar", "w") as jar:
        jar.writestr("a/B.class", b"\xca\xfe\xba\xbe\0\0")
    messages = {
        "text.jar": "is not a jar",
        "damaged.jar": "class a/B",
        "absent.jar": "does not exist",
    }
    for name, message in messages.items():
        result = tool("stubs", name, cwd=tmp_path)
        assert result.status and message in result.stderr and "Traceback" not in result.stderr


def test_signatures():
    text = "<R::La/B<TR;>;S:La/C;>([[ITR;La/D<TT;>.E<*+La/F;>;)TT;^La/G;"
    matrix = Type(ARRAY, (Type(ARRAY, (Type("I"),)),))
    parameters = matrix, Type(f"{METHOD_VARIABLE}R"), Type("a/D$E", (ANY, Type("a/F")))
    assert Signature(text).of_method() == (parameters, Type(f"{VARIABLE}T"))
    for malformed in ("(I", "<T", "(La/B<"):
        with pytest.raises(ValueError, match="malformed"):
            Signature(malformed).of_method()


def test_the_vm_imports_none_of_the_tools(pyjvm):
    script = "import sys, pyjvm.launcher.command; pyjvm.JVM().close(); print(*sys.modules)"
    modules = Command((sys.executable, "-c", script), pyjvm.variables)().checked().stdout.split()
    assert "pyjvm.bridge" in modules and not {"click", "pyjvm.tools", "pyjvm.compat"} & {*modules}
