"""Cached code is installed before the run has reached all of it, and profiles add up."""

import re

import pytest

BATCH = ("-Xbatch", "-XX:+PrintCompilation")
PHASES = """
public class Phases {
    interface Shape { int area(); }
    static class Square implements Shape { public int area() { return 4; } }
    static class Circle implements Shape {
        static { System.out.println("= Circle is initialised"); }
        public int area() { return 3; }
    }
    static class Refusal extends RuntimeException {}
    static int total, other;

    static int check(int i) { if (i % 1000 == 999) throw new Refusal(); return i; }

    static int work(int phase, int i) {
        Shape shape = phase == 1 ? new Circle() : new Square();
        if (phase == 2) total += Late.weigh(i) + Late.OFFSET;
        if (phase == 3) try { total += check(i); } catch (Refusal e) { total -= 7; }
        if (phase == 4) total ^= ("#" + i).length();
        if (phase == 5) other += i & 3;
        if (phase == 6) other -= Integer.bitCount(i);
        return shape.area();
    }

    public static void main(String[] phases) {
        for (String phase : phases) {
            int number = Integer.parseInt(phase), sum = 0;
            for (int i = 0; i < 30_000; i++) sum += work(number, i);
            System.out.println("= phase " + phase + " " + sum + " " + total + " " + other);
        }
    }
}
"""
LATE = """
class Late {
    static final int OFFSET = Integer.getInteger("offset", 5);
    static { System.out.println("= Late is initialised"); }
    static int weigh(int i) { return i %% %d; }
}
"""
ALL_PHASES = "01234"


@pytest.fixture
def phases(javac):
    return (
        *["-XX:CompileCommand=compileonly,Phases::work", "-XX:CompileCommand=quiet"],
        *["-cp", javac({"Phases": PHASES, "Late": LATE % 7}), "Phases"],
    )


def story(result):
    """The program's own lines, among the events of its hot method."""
    found = re.findall(
        r"^(= .*)|c2 +Phases::work \(\d+ bytes\) ?(.*)", result.checked().stdout, re.M
    )
    return [line or event or "compiled" for line, event in found]


def test_a_unit_runs_before_its_classes_are_loaded(cold_pyjvm, hotspot, phases):
    cold_pyjvm(*BATCH, *phases, *ALL_PHASES).checked()
    for order in ALL_PHASES, "04321":
        warm = cold_pyjvm(*BATCH, *phases, *order, env={"CC": "false"})
        assert story(warm) == ["cached", *story(hotspot(*phases, *order))]


def test_a_wrong_fact_behind_a_gate_is_never_used(cold_pyjvm, hotspot, javac, phases):
    cold_pyjvm(*BATCH, *phases, *ALL_PHASES).checked()
    changed = (*phases[:-2], javac({"Phases": PHASES, "Late": LATE % 9}), "Phases")
    for arguments in changed, ("-Doffset=6", *phases):
        warm = story(cold_pyjvm(*BATCH, *arguments, *ALL_PHASES, env={"CC": "false"}))
        assert warm[0] == "cached"
        assert "deopt" in warm
        assert [line for line in warm if "=" in line] == story(hotspot(*arguments, *ALL_PHASES))


def test_profiles_add_up_across_runs(cold_pyjvm, hotspot, phases):
    cold_pyjvm(*BATCH, *phases, "5").checked()
    assert "compiled" in story(cold_pyjvm(*BATCH, *phases, "6"))
    both = cold_pyjvm(*BATCH, *phases, "5", "6", env={"CC": "false"})
    assert story(both) == ["cached", *story(hotspot(*phases, "5", "6"))]
