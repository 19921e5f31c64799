"""Intrinsics name real methods, and their routines work with every width of vector."""

import pytest

from pyjvm.opcodes.intrinsics import INTRINSICS
from tests.support.programs import find_programs

FINDER = """
import java.lang.invoke.MethodType;
import java.lang.reflect.Modifier;

public class Finder {
    public static void main(String[] owners) throws Exception {
        for (String owner : owners) {
            for (var m : Class.forName(owner.replace('/', '.'), false, null).getDeclaredMethods()) {
                var type = MethodType.methodType(m.getReturnType(), m.getParameterTypes());
                String kind = Modifier.isStatic(m.getModifiers()) ? " True" : " False";
                System.out.println(owner + " " + m.getName() + type.descriptorString() + kind);
            }
        }
    }
}
"""


def test_each_row_names_a_method_of_the_class_library(pyjvm, javac):
    owners = {row.owner for row in INTRINSICS}
    found = pyjvm("-Xint", "-cp", javac({"Finder": FINDER}), "Finder", *owners).checked().stdout
    rows = {f"{row.owner} {row.signature} {row.static}" for row in INTRINSICS}
    assert rows - set(found.splitlines()) == set()


@pytest.mark.parametrize("level", [0, 2])
@pytest.mark.parametrize("program", find_programs("routines"), ids=str)
def test_narrower_vectors(program, level, pyjvm, hotspot, tmp_path):
    narrower = pyjvm.with_options("-Xtemplate", f"-XX:UseAVX={level}")
    expected = program.run(hotspot, tmp_path / "theirs")
    program.run(narrower, tmp_path / "ours").assert_same_as(expected)
