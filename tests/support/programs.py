"""The Java programs in tests/programs, and the settings in the comments that open them."""

import functools
import itertools
import os
import re
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

from tests.support.folders import ROOT
from tests.support.javac import Compilation
from tests.support.reference import reference_home
from tests.support.vms import TIERS, Command, Result

FOLDER = ROOT / "tests" / "programs"
SUPPORT_SOURCES = sorted(Path(__file__).parent.glob("*.java"))
MODES = {**TIERS, "collect": (*TIERS["mixed"], "-XX:+CollectAtEveryChance")}
GROUPS_THAT_COLLECT = {"core", "platform", "tiers"}
SETTING = re.compile(r"// (options|javac|exit|modes|library): (.*)")


@dataclass(frozen=True)
class Program:
    source: Path

    def __str__(self) -> str:
        return f"{self.group}/{self.source.stem}"

    @property
    def group(self) -> str:
        return self.source.parent.name

    @functools.cached_property
    def _settings(self) -> dict[str, str]:
        lines = self.source.read_text(encoding="utf-8").splitlines()
        header = itertools.takewhile(lambda line: line.startswith("//"), lines)
        return {match[1]: match[2] for match in map(SETTING.match, header) if match}

    def _setting(self, name: str) -> list[str]:
        return shlex.split(self._settings.get(name, ""))

    @property
    def exit_status(self) -> int:
        return int(self._settings.get("exit", 0))

    @property
    def modes(self) -> list[str]:
        """Every tier, and what the group adds, as changed by `// modes: +collect -batch`."""
        wanted = {mode: mode in TIERS or self.group in GROUPS_THAT_COLLECT for mode in MODES}
        for change in self._setting("modes"):
            assert change[0] in "+-" and change[1:] in MODES, f"{self}: what is {change}?"
            wanted[change[1:]] = change[0] == "+"
        return [mode for mode in MODES if wanted[mode]]

    @property
    def compilation(self) -> Compilation:
        return Compilation((self.source, *SUPPORT_SOURCES), tuple(self._setting("javac")))

    def run(self, vm: Command, folder: Path) -> Result:
        """Run the program with `folder`, which is made, as its working directory."""
        folder.mkdir()
        options = self._setting("options")
        if (c_source := self.source.with_suffix(".c")).exists():
            _build_native_library(c_source, folder)
            options += ["--enable-native-access=ALL-UNNAMED", f"-Djava.library.path={folder}"]
        if self._setting("library") == ["full"]:
            vm = vm.with_full_jdk()
        return vm(*options, "-cp", self.compilation.classes(), self.source.stem, cwd=folder)


def _build_native_library(source: Path, folder: Path) -> None:
    include = reference_home() / "include"
    compiler = shlex.split(os.environ.get("CC") or "cc")
    options = ["-shared", "-fPIC", "-pthread", f"-I{include}", f"-I{include / 'linux'}"]
    subprocess.run([*compiler, *options, source, "-o", folder / f"lib{source.stem}.so"], check=True)


def find_programs(group: str = "*") -> list[Program]:
    return [Program(source) for source in sorted(FOLDER.glob(f"{group}/*.java"))]
