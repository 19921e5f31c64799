"""Runs the `pyjvm` command on the tool's behalf."""

import contextlib
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from pyjvm.jit.processes import KILLED
from pyjvm.tools.journal import Journal

# -P keeps the working folder off Python's path.
PYJVM = [sys.executable, "-P", "-m", "pyjvm"]
NOTE_OPTIONS = ["-XX:+KeepCompilerNotes", "-XX:+PrintInlining", "-XX:+PrintEscapeAnalysis"]


def run_pyjvm(arguments: Sequence[str], stdout: int | None = None) -> int:
    """Gives its exit status. Ctrl-C and SIGTERM end the program, and not the tool."""
    with subprocess.Popen([*PYJVM, *arguments], stdout=stdout) as process:
        # The terminal sends SIGINT to both.
        on_interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)
        on_terminate = signal.signal(signal.SIGTERM, lambda *_: process.terminate())
        status = process.wait()
        signal.signal(signal.SIGINT, on_interrupt)
        signal.signal(signal.SIGTERM, on_terminate)
    return status if status >= 0 else KILLED - status


@contextlib.contextmanager
def journal_of(
    arguments: Sequence[str], stdout: int | None = None
) -> Iterator[tuple[int, Journal | None]]:
    """The exit status of a run, and its journal. There is none if the VM did not start."""
    with tempfile.TemporaryDirectory(prefix="pyjvm-tool-") as folder:
        path = Path(folder, "journal")
        status = run_pyjvm([f"-XX:JournalFile={path}", *arguments], stdout)
        yield status, Journal(path) if path.exists() else None
