"""Jobs for real programs, as a suite.toml describes them. bench/apps/suite.toml has the format."""

import hashlib
import os
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tests.support.javac import Compilation
from tests.support.vms import Command, Result

DEBIAN_JARS = Path("/usr/share/java")


@dataclass(frozen=True)
class Job:
    suite: Path
    name: str
    args: Sequence[str]
    packages: Sequence[str] = ()
    classpath: Sequence[str] = ()
    sources: Sequence[str] = ()
    outputs: Sequence[str] = ()
    full_jdk: bool = False

    def __str__(self) -> str:
        return self.name

    def is_installed(self) -> bool:
        return all(any(DEBIAN_JARS.glob(pattern)) for pattern in self.classpath)

    def installation_hint(self) -> str:
        return f"needs `apt-get install {' '.join(self.packages)}`"

    def arguments(self) -> list[str]:
        return [argument.replace("{suite}", str(self.suite)) for argument in self.args]

    def command(self, vm: Command) -> Command:
        """The whole command line. It writes into its working directory, which should be empty."""
        path = [str(jar) for pattern in self.classpath for jar in sorted(DEBIAN_JARS.glob(pattern))]
        if self.sources:
            sources = tuple(self.suite / name for name in self.sources)
            options = ("-cp", os.pathsep.join(path)) if path else ()
            path.insert(0, str(Compilation(sources, options).jar()))
        if self.full_jdk:
            vm = vm.with_full_jdk()
        return vm.with_options("-cp", os.pathsep.join(path), *self.arguments())

    def run(self, vm: Command, folder: Path) -> Result:
        """Run the job, and add a line with the hash of each output file to what it printed."""
        result = self.command(vm)(cwd=folder)
        files = (file for pattern in self.outputs for file in sorted(folder.glob(pattern)))
        hashes = (f"{f.name} {hashlib.sha256(f.read_bytes()).hexdigest()}\n" for f in files)
        return replace(result, stdout=result.stdout.replace(str(folder), ".") + "".join(hashes))


def load_jobs(suite: Path) -> list[Job]:
    tables = tomllib.loads((suite / "suite.toml").read_text())["job"]
    return [Job(suite, **table) for table in tables]
