"""What escape analysis and its switches leave in the heap, and what the compiler says of it."""

import re

import pytest

COUNT = 100_000
BATCH = ("-Xbatch", "-XX:CompileThreshold=5000")
SOURCE = """
public class Made {
    static class Point { int x, y; }
    static class Lock {}
    static class Cell {}

    static final boolean WITH_ARRAYS = Boolean.getBoolean("arrays");

    // Not all in one run, so that they fit the heap without a collection.
    static int work(int i) {
        if (WITH_ARRAYS) {
            Cell[] cells = new Cell[2];
            return 4 * i + (cells[i & 1] == null ? 2 : 0);
        }
        Point point = new Point();
        point.x = i;
        point.y = i * 3;
        synchronized (new Lock()) { point.x++; }
        return point.x + point.y + 1;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 100_000; i++) sum += work(i);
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
    run = pyjvm.with_options(*BATCH, "-XX:+PrintClassHistogram", *options)
    output = run(*made).checked().stdout + run("-Darrays=true", *made).checked().stdout
    assert output.count("sum 20000000000") == 2
    for kind, name in KINDS.items():
        count = int(re.findall(rf"(\d+) +\d+ +{re.escape(name)}$", output, re.MULTILINE)[0])
        assert count == COUNT if kind in remaining else count < COUNT / 10, kind


def test_the_fate_of_calls_and_allocations_is_printed_for_cached_code_too(cold_pyjvm, made):
    options = (*BATCH, "-XX:+PrintInlining", "-XX:+PrintEscapeAnalysis", *made)
    for compiler in ({}, {"CC": "false"}):
        output = cold_pyjvm(*options, env=compiler).checked().stdout
        assert re.search(r"Made::main @ \d+  Made::work inlined", output)
        assert re.search(r"Made::work @ \d+  allocation: replaced by its fields", output)
        output = cold_pyjvm("-Darrays=true", *options, env=compiler).checked().stdout
        assert re.search(r"Made::work @ \d+  allocation: on the stack", output)


def test_random_deoptimisation_makes_the_removed_objects(pyjvm, made):
    result = pyjvm(*BATCH, "-XX:+DeoptimizeRandom", "-XX:+PrintClassHistogram", *made).checked()
    assert "sum 20000000000" in result.stdout
    assert 6000 < int(re.findall(r"(\d+) +\d+ +Made\$Point", result.stdout)[0]) < COUNT / 2


FULL_HEAP = """
public class TrapOnFullHeap {
    static final int N = 100_000;
    static final Object LOCK = new Object();
    static Object[] chain;

    static final class Tally {
        long calls, failures, a, b, c, d, e, f;
    }

    static void grow(boolean forever) {
        while (forever) chain = new Object[] {chain};
    }

    // Link by link, since a stale word on the stack may point at any of them.
    static void release() {
        while (chain != null) {
            Object[] link = chain;
            chain = (Object[]) link[0];
            link[0] = null;
        }
    }

    static long attempt(int i, boolean forever) {
        Tally tally = new Tally();
        tally.calls = i;
        synchronized (LOCK) {
            try {
                grow(forever);
            } catch (OutOfMemoryError e) {
                release();
                tally.failures++;
            }
        }
        return tally.calls + 1000 * tally.failures;
    }

    public static void main(String[] args) {
        long sum = 0;
        // Until the heap has run out once, the loop in grow is a trap and not compiled.
        try {
            grow(true);
        } catch (OutOfMemoryError e) {
            release();
        }
        for (int i = 0; i < N; i++) sum += attempt(i, false);
        System.out.println(sum + " " + attempt(7, true) + " " + Thread.holdsLock(LOCK));
    }
}
"""


def test_a_handler_that_first_runs_with_the_heap_full_finds_the_removed_objects(pyjvm, javac):
    """HotSpot is no oracle here: it skips the handler."""
    classes = javac({"TrapOnFullHeap": FULL_HEAP})
    result = pyjvm(*BATCH, "-Xmx32m", "-cp", classes, "TrapOnFullHeap")
    assert result.checked().stdout == "4999950000 1007 false\n"
