"""Compiles batches of programs, and compares their checksums on pyjvm with those on HotSpot."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tests.random_programs.program import Program
from tests.support.reference import reference_tool
from tests.support.vms import COMPILER_FAULT, TIERS, Command, hotspot_command, pyjvm_command

SHARED_SOURCE = Path(__file__).with_name("Program.java")
# HotSpot's compilers, and its fused instructions, lose the messages of some exceptions.
ORACLE_OPTIONS = ("-Xint", "-XX:-RewriteFrequentPairs")
# Program.java's calm rounds must outnumber this.
COMPILING = ("-Xbatch", "-XX:CompileThreshold=200", "-XX:+PrintCompilation")
MODES = {
    "loop": TIERS["loop"],
    "stubs": TIERS["stubs"],
    "c1": (*COMPILING, "-XX:TieredStopAtLevel=1"),
    "c2": COMPILING,
    "cached": COMPILING,
    "early": ("-XX:-FinishCompilesAfterExit", "-XX:+PrintCompilation"),
    "deoptimize": (*COMPILING, "-XX:+DeoptimizeRandom"),
    "collect": (*COMPILING, "-XX:+CollectAtEveryChance"),
}
# These begin with the cache that another mode has filled.
CACHE_OF = {"cached": "c2", "early": "c2", "collect": "c2"}
CHECKSUM = re.compile(r"^checksum (\w+) (\w+)$", re.MULTILINE)
# What a line of the log counts as, by the first of these that it contains.
EVENTS = {
    "not compiled": "refused",
    "deopt": "invalidated",
    "cached": "cached",
    " osr ": "osr",
    " c1 ": "compiled",
    " c2 ": "compiled",
}


@dataclass
class Outcome:
    """What a batch did in one mode."""

    differences: dict[str, str] = field(default_factory=dict)  # by the program's name
    events: Counter[str] = field(default_factory=Counter)  # in the log, of the programs' methods


class Batch:
    """Programs that share one run of javac, and one run of each VM."""

    def __init__(self, programs: Sequence[Program], folder: Path) -> None:
        self.folder = folder
        self.names = [program.name for program in programs]
        folder.mkdir(parents=True, exist_ok=True)
        sources = [folder / f"{name}.java" for name in self.names]
        for source, program in zip(sources, programs, strict=True):
            source.write_text(program.source(), encoding="utf-8")
        javac = Command(
            (reference_tool("javac"), "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC")
        )
        javac("-nowarn", "-proc:none", "-d", folder, SHARED_SOURCE, *sources).checked()
        oracle = hotspot_command()(*ORACLE_OPTIONS, *self._arguments(self.names))
        self.expected = dict(CHECKSUM.findall(oracle.checked().stdout))

    def _arguments(self, names: Sequence[str]) -> list[str]:
        return ["-cp", str(self.folder), SHARED_SOURCE.stem, *names]

    def run(self, mode: str, caches: Path, options: Sequence[str] = ()) -> Outcome:
        """If a program ends the VM, those after it get a new one."""
        vm = pyjvm_command(caches / CACHE_OF.get(mode, mode)).with_options(*MODES[mode], *options)
        outcome, waiting = Outcome(), self.names
        while waiting:
            result = vm(*self._arguments(waiting))
            parts = CHECKSUM.split(result.stdout)
            finished = list(zip(parts[::3], parts[1::3], parts[2::3], strict=False))
            for log, name, checksum in finished:
                outcome.events.update(_events_in(log, name))
                if checksum != self.expected[name]:
                    outcome.differences[name] = f"{checksum}, not {self.expected[name]}"
                elif fault := COMPILER_FAULT.search(log):
                    outcome.differences[name] = fault[0]
            waiting = waiting[len(finished) :]
            if waiting or result.status:
                culprit, *waiting = waiting or self.names[-1:]
                outcome.differences[culprit] = f"exit status {result.status}: {result.stderr[:500]}"
        return outcome


def _events_in(log: str, name: str) -> Iterator[str]:
    """What happened to the program's own methods."""
    for line in log.splitlines():
        events = [event for words, event in EVENTS.items() if words in line]
        if events and f" {name}" in line:
            yield events[0]
