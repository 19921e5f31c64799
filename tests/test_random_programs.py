"""A quick slice of the random programs. tests/random_programs/README.md has the full run."""

import pytest

from tests.random_programs.program import generate
from tests.random_programs.runner import CACHE_OF, MODES, Batch
from tests.random_programs.shrinker import shrink

INTERPRETED_SEEDS = range(1, 101)
COMPILED_COUNT = 8
# Compiling the class library too would take most of the time.
ONLY_PROGRAMS = ["-XX:CompileCommand=compileonly,Seed*::*"]


@pytest.fixture(scope="module")
def batch(tmp_path_factory):
    return Batch([generate(seed) for seed in INTERPRETED_SEEDS], tmp_path_factory.mktemp("random"))


@pytest.mark.parametrize("mode", ["loop", "stubs"])
def test_the_interpreters_agree_with_hotspot(batch, mode, tmp_path):
    assert batch.run(mode, tmp_path).differences == {}


def test_a_wrong_checksum_is_noticed(batch, tmp_path, monkeypatch):
    monkeypatch.setitem(batch.expected, "Seed2", "0")
    assert list(batch.run("stubs", tmp_path).differences) == ["Seed2"]


@pytest.mark.parametrize("first", ["c1", "c2", "deoptimize"])
def test_compiled_code_agrees_with_hotspot(first, tmp_path):
    start = list(MODES).index(first) * COMPILED_COUNT
    batch = Batch([generate(start + i) for i in range(COMPILED_COUNT)], tmp_path / "classes")
    for mode in [first, *(mode for mode in CACHE_OF if CACHE_OF[mode] == first)]:
        outcome = batch.run(mode, tmp_path, ONLY_PROGRAMS)
        assert outcome.differences == {}, mode
        assert outcome.events["compiled" if mode == first else "cached"] >= COMPILED_COUNT // 2


def test_a_seed_always_gives_the_same_program():
    assert generate(7).source() == generate(7).source() != generate(8).source()


def test_shrinking_keeps_the_fault_and_still_compiles(tmp_path):
    def failing(programs):
        return {program.name for program in programs if "continue" in program.source()}

    program = next(p for p in map(generate, INTERPRETED_SEEDS) if failing([p]))
    *_, smallest = shrink(program, failing)
    assert failing([smallest])
    assert smallest.source().count(";") < 10 < program.source().count(";")
    assert Batch([smallest], tmp_path).expected.keys() == {program.name}
