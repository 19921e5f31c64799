"""pyjvm-tool explain."""

import re
import subprocess

import pytest

SOURCE = """
package app;

public class Shapes {
    interface Shape { int area(); }
    record Square(int side) implements Shape { public int area() { return side * side; } }

    static int total(Shape[] shapes) {
        int sum = 0;
        for (Shape shape : shapes) sum += shape.area();
        return sum;
    }

    static Object varied(int key, long wide) {
        key += 1000;
        switch (key) { case 1: key = -200; break; case 2: case 3: key = 70000; }
        switch (key) { case -5: return new int[2]; case 900: return new String[key][3]; }
        try {
            Runnable task = () -> {};
            return wide * 123456789012L > 0.5 ? "text" : task;
        } catch (ArithmeticException e) {
            return null;
        }
    }

    public static void main(String[] arguments) {
        for (int i = 0; i < 5000; i++) total(new Shape[] {new Square(i)});
        System.out.println("ran");
    }
}
"""


@pytest.fixture(scope="module")
def classes(javac):
    return javac({"app/Shapes": SOURCE})


def stages(result):
    _, *parts = re.split(r"(?m)^== (.*)\n", result.checked().stdout)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def test_every_stage_is_shown(tool, classes):
    shown = stages(tool("explain", "-cp", classes, "app.Shapes::varied"))
    assert list(shown) == ["Bytecode", "Register code", "Stubs", "Inlining and escapes", "IR", "C"]
    for text in ("wide iinc 0, 1000", "sipush -200", "ldc 70000", 'ldc "text"', "ldc2_w 0.5"):
        assert text in shown["Bytecode"]
    assert re.search(r"lookupswitch -5: \d+, 900: \d+, default: \d+", shown["Bytecode"])
    assert "r0 = iadd r0, 1000" in shown["Register code"]
    assert "catch java/lang/ArithmeticException" in shown["Register code"]
    assert re.search(r"enter .*\n +0x0  \w+ ", shown["Stubs"])
    assert "parameter" in shown["IR"] and "c2.app.Shapes.varied" in shown["C"]


def test_the_bytecode_is_what_javap_lists(tool, classes, jdk):
    ours = stages(tool("explain", "-cp", classes, "-s", "bytecode", "app.Shapes::varied(IJ)"))
    words = [jdk / "bin/javap", "-c", "-p", "-cp", classes, "app.Shapes"]
    listing = subprocess.run(words, capture_output=True, text=True, check=True).stdout
    expected = re.findall(r"(\d+): ([a-z]\w+)", listing.split("varied(")[1].split("\n\n")[0])
    listed = ours["Bytecode"].replace("wide iinc", "iinc_w")
    assert re.findall(r"(?m)^ *(\d+)  (\w+)", listed) == expected


def test_a_method_that_is_never_compiled_says_why(tool, javac):
    parameters = ", ".join(f"int a{i}" for i in range(17))
    classes = javac({"Wide": f"class Wide {{ static void f({parameters}) {{}} }}"})
    shown = stages(tool("explain", "-cp", classes, "-s", "c", "Wide::f"))
    assert shown["C"].strip() == "Not compiled: it has more than 16 arguments"


def test_a_program_gives_the_compiler_its_profile(tool, classes):
    result = tool("explain", "-cp", classes, "app.Shapes::total", "--", "app.Shapes")
    assert "app.Shapes$Square::area inlined" in stages(result)["Inlining and escapes"]
    assert result.stderr == "ran\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["app.Shapes"], "write it like pkg.Class::method"),
        (["app.Nothing::total"], "cannot load app.Nothing: java.lang.ClassNotFoundException"),
        (["app.Shapes::nothing"], "no method with bytecode"),
        (["java.lang.Object::hashCode"], "no method with bytecode"),
        (["app.Shapes::total", "--", "-Xmxlots"], "Invalid maximum heap size"),
    ],
)
def test_bad_input_is_named(tool, classes, arguments, message):
    result = tool("explain", "-cp", classes, *arguments)
    assert result.status in (1, 2) and message in result.stderr
