"""What escape analysis and its switches leave in the heap, and what the compiler says of it."""

import re

import pytest

COUNT = 200_000
BATCH = ("-Xbatch", "-XX:CompileThreshold=5000")
SOURCE = """
public class Made {
    static class Point { int x, y; }
    static class Lock {}
    static class Cell {}

    static int work(int i) {
        Point point = new Point();
        point.x = i;
        point.y = i * 3;
        synchronized (new Lock()) { point.x++; }
        Cell[] cells = new Cell[4];
        return point.x + point.y + (cells[i & 3] == null ? 1 : 0);
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 200_000; i++) sum += work(i);
        System.out.println("sum " + sum);
    }
}
"""
KINDS = {"points": "Made$Point", "locks": "Made$Lock", "arrays": "[LMade$Cell;"}


@pytest.fixture
def made(javac):
    return ("-cp", javac({"Made": SOURCE}), "Made")


@pytest.mark.parametrize(
    ("options", "remaining"),
    [
        ((), set()),
        (("-XX:-DoEscapeAnalysis",), {"points", "locks", "arrays"}),
        (("-XX:-EliminateAllocations",), {"points", "locks"}),
        (("-XX:-EliminateLocks",), {"locks"}),
        (("-XX:-UseStackAllocation",), {"arrays"}),
    ],
)
def test_what_is_left_in_the_heap(pyjvm, made, options, remaining):
    output = pyjvm(*BATCH, "-Xms256m", "-XX:+PrintClassHistogram", *options, *made).checked().stdout
    assert "sum 80000000000" in output
    for kind, name in KINDS.items():
        count = int(re.findall(rf"(\d+) +\d+ +{re.escape(name)}$", output, re.MULTILINE)[0])
        assert count == COUNT if kind in remaining else count < COUNT / 10, kind


def test_the_fate_of_calls_and_allocations_is_printed_for_cached_code_too(cold_pyjvm, made):
    options = (*BATCH, "-XX:+PrintInlining", "-XX:+PrintEscapeAnalysis", *made)
    for compiler in ({}, {"CC": "false"}):
        output = cold_pyjvm(*options, env=compiler).checked().stdout
        assert re.search(r"Made::main @ \d+  Made::work inlined", output)
        assert "Made::work @ 0  allocation: replaced by its fields" in output
        assert re.search(r"Made::work @ \d+  allocation: on the stack", output)


def test_random_deoptimisation_makes_the_removed_objects(pyjvm, made):
    result = pyjvm(*BATCH, "-XX:+DeoptimizeRandom", "-XX:+PrintClassHistogram", *made).checked()
    assert "sum 80000000000" in result.stdout
    assert 6000 < int(re.findall(r"(\d+) +\d+ +Made\$Point", result.stdout)[0]) < COUNT / 2
