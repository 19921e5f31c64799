"""Runs pyjvm and HotSpot as child processes, and compares what they did."""

import difflib
import os
import re
import shlex
import signal
import subprocess
import sysconfig
import tempfile
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import BinaryIO

from tests.support.reference import reference_home, reference_tool

# Long enough for any test on a busy machine: it is there to end a hang, not to measure.
TIMEOUT_SECONDS = 300
AMBIENT_VARIABLES = {
    "CLASSPATH",
    "JAVA_TOOL_OPTIONS",
    "JDK_JAVA_OPTIONS",
    "_JAVA_OPTIONS",
    "PYJVM_JAVA_HOME",
}
TIERS = {
    "loop": ("-Xint",),
    "stubs": ("-Xtemplate",),
    "mixed": ("-Xmixed",),
    "batch": ("-Xbatch", "-XX:CompileThreshold=1000"),
}
# A line of -XX:+PrintCompilation or of a journal.
COMPILER_FAULT = re.compile(r"^.*not compiled: .*error.*", re.MULTILINE)


@dataclass(frozen=True)
class Result:
    """What a process did. A negative status is the signal that ended it: -9 after a hang."""

    command: str
    status: int
    stdout: str
    stderr: str

    def checked(self) -> "Result":
        assert self.status == 0, f"{self.describe()}\nstdout:\n{self.stdout[-2000:]}"
        return self

    def describe(self) -> str:
        return f"{self.command}\nexit status {self.status}, stderr:\n{self.stderr[-4000:]}"

    def assert_same_as(self, expected: "Result") -> None:
        """Compare the standard output and the exit status."""
        lines = (result.stdout.splitlines(keepends=True) for result in (expected, self))
        difference = "".join(difflib.unified_diff(*lines, "expected", "actual", n=1))
        assert not difference, f"{difference[:4000]}\n{self.describe()}"
        assert self.status == expected.status, f"expected {expected.status}: {self.describe()}"


@dataclass(frozen=True)
class Command:
    """The start of a command line. Calling it runs it with more arguments."""

    words: tuple[str | Path, ...]
    variables: Mapping[str, str] = field(default_factory=dict)

    def with_options(self, *options: str | Path) -> "Command":
        return replace(self, words=(*self.words, *options))

    def with_full_jdk(self) -> "Command":
        """Make pyjvm use the reference JDK's class library, which has every module."""
        return replace(self, variables={**self.variables, "PYJVM_JAVA_HOME": str(reference_home())})

    def environment(self) -> dict[str, str]:
        inherited = {name: os.environ[name] for name in os.environ.keys() - AMBIENT_VARIABLES}
        return {**inherited, "LC_ALL": "C.UTF-8", **self.variables}

    def __call__(
        self,
        *arguments: str | Path,
        env: Mapping[str, str] | None = None,
        cwd: Path | None = None,
        stdin: str = "",
    ) -> Result:
        words = [str(word) for word in (*self.words, *arguments)]
        # Files, not pipes: a compiler that outlives the VM would hold a pipe open.
        with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
            process = subprocess.Popen(
                words,
                stdin=subprocess.PIPE,
                stdout=stdout,
                stderr=stderr,
                cwd=cwd,
                env={**self.environment(), **(env or {})},
                start_new_session=True,
            )
            _wait_for(process, stdin)
            return Result(shlex.join(words), process.returncode, _text_of(stdout), _text_of(stderr))


def _wait_for(process: subprocess.Popen[bytes], stdin: str) -> None:
    """Kill the process and its children if it hangs, or if the tests are interrupted."""

    def kill() -> None:
        if process.returncode is None:
            os.killpg(process.pid, signal.SIGKILL)

    # Popen's own timeout polls, which would round a benchmark's time up by as much as 50 ms.
    watchdog = threading.Timer(TIMEOUT_SECONDS, kill)
    watchdog.start()
    try:
        process.communicate(stdin.encode())
    finally:
        watchdog.cancel()
        kill()


def _text_of(file: BinaryIO) -> str:
    file.seek(0)
    return file.read().decode(errors="backslashreplace")


def pyjvm_command(cache: Path) -> Command:
    """The `pyjvm` that is installed beside this Python, with the given cache folder."""
    script = Path(sysconfig.get_path("scripts"), "pyjvm")
    return Command((script,), {"PYJVM_CACHE_DIR": str(cache)})


def hotspot_command() -> Command:
    return Command((reference_tool("java"),))
