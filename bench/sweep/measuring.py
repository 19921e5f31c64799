"""Finds the groups of rows, and runs one on a VM."""

import fnmatch
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tests.support.javac import Compilation
from tests.support.programs import Program
from tests.support.vms import Command

FOLDER = Path(__file__).resolve().parent
FRAME = sorted(FOLDER.glob("*.java"))
ROW_NAME = re.compile(r'\brow\(\s*"([^"]+)"')


@dataclass(frozen=True)
class Measurement:
    checksum: str
    nanoseconds: float
    peak_kilobytes: int
    notes: dict[str, float]

    @classmethod
    def parse(cls, checksum: str, time: str, peak: str, *notes: str) -> "Measurement":
        pairs = (note.split("=") for note in notes)
        return cls(checksum, float(time), int(peak), {key: float(value) for key, value in pairs})


Measurements = dict[str, list[Measurement]]  # by row: the small size, then the large


class Group(Program):
    """A file of rows, which run in one process. It takes the settings of a test program."""

    @property
    def name(self) -> str:
        return self.source.stem

    @property
    def compilation(self) -> Compilation:
        return Compilation((self.source, *FRAME), tuple(self._setting("javac")))

    def rows(self, patterns: tuple[str, ...]) -> list[str]:
        """Those whose group, or group/row, matches a glob."""
        names = (f"{self.name}/{row}" for row in ROW_NAME.findall(self.source.read_text()))
        globs = [pattern if "/" in pattern else f"{pattern}/*" for pattern in patterns]
        return [name for name in names if any(fnmatch.fnmatch(name, glob) for glob in globs)]

    def measure(self, vm: Command, rows: list[str], seconds: float) -> Measurements:
        vm = vm.with_options(
            f"-Dsweep.group={self.name}",
            f"-Dsweep.rows={'|'.join(map(re.escape, rows))}",
            f"-Dsweep.nanos={round(seconds * 1e9)}",
        )
        with tempfile.TemporaryDirectory() as scratch:
            output = self.run(vm, Path(scratch, "run")).checked().stdout
        found: Measurements = {}
        for line in output.splitlines():
            row, *cells = line.split("\t")
            found.setdefault(f"{self.name}/{row}", []).append(Measurement.parse(*cells))
        return found


def find_groups() -> list[Group]:
    return [Group(source) for source in sorted(FOLDER.glob("groups/*.java"))]
