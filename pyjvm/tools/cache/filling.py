"""Runs a VM, and compiles in the foreground what it leaves in the spool."""

import contextlib
import fcntl
import signal
import tempfile
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from os import pathsep
from pathlib import Path
from subprocess import DEVNULL, run

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from pyjvm._vm import trim_cache
from pyjvm.cache.store import is_trusted, make_private_folder, open_private
from pyjvm.jit.finisher import Finisher
from pyjvm.jit.processes import defer_collection, exit_on
from pyjvm.tiering.protocol import Outcome
from pyjvm.tools.cache.contents import CacheError
from pyjvm.tools.running import PYJVM, run_pyjvm


@contextlib.contextmanager
def _holding_spool(cache: Path, console: Console) -> Iterator[None]:
    """Meanwhile no VM starts a finisher."""
    make_private_folder(cache / "spool")
    if not (is_trusted(cache) and is_trusted(cache / "spool")):
        raise CacheError(f"other users can change {cache}, so it is not used")
    with open(cache / "spool" / "lock", "ab", opener=open_private) as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            console.print("Waiting for the compiler that is at work on this cache")
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _drain(cache: Path, console: Console) -> Counter[Outcome]:
    outcomes = Counter[Outcome]()
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    defer_collection()
    exit_on(signal.SIGTERM, signal.SIGHUP)
    with (
        contextlib.closing(Finisher(cache)) as finisher,
        Progress(*columns, console=console) as bar,
    ):
        task = bar.add_task("Compiling", total=None)
        for jobs in finisher.drain():
            if jobs and jobs[0].outcome is Outcome.NO_COMPILER:
                raise CacheError(f"cannot compile: {jobs[0].reason}")
            outcomes.update(job.outcome for job in jobs)
            bar.update(task, completed=outcomes.total(), total=outcomes.total() + finisher.left())
        bar.update(task, completed=outcomes.total(), total=outcomes.total())
    return outcomes


def _make_snapshot(arguments: Sequence[str]) -> None:
    """A run leaves only the plan of its boot snapshot, which the next start carries out."""
    command = [*PYJVM, "--dry-run", "-XX:-FinishCompilesAfterExit", *arguments]
    run(command, stdin=DEVNULL, capture_output=True, check=False)


def run_and_compile(
    cache: Path, size_limit: int, arguments: Sequence[str], stdout: int | None = None
) -> int:
    """Gives the exit status of `pyjvm ARGUMENTS`."""
    console = Console(stderr=True, highlight=False)
    with _holding_spool(cache, console):
        status = run_pyjvm(["-XX:+SpoolEverything", *arguments], stdout)
        outcomes = _drain(cache, console)
    _make_snapshot(arguments)
    trim_cache(cache, size_limit)
    refused = outcomes[Outcome.REFUSED]
    remark = f"; {refused} cannot be compiled" if refused else ""
    console.print(f"Compiled {outcomes[Outcome.COMPILED]} methods{remark}")
    return status


def _class_names(jar: Path) -> list[str]:
    if pathsep in str(jar):
        raise CacheError(f"{jar} cannot be on a class path, since it has '{pathsep}' in its name")
    try:
        with zipfile.ZipFile(jar) as archive:
            names = [name for name in archive.namelist() if name.endswith(".class")]
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise CacheError(f"{jar} is not a jar: {error}") from None
    skipped = "module-info.class", "package-info.class"
    return [
        name.removesuffix(".class")
        for name in names
        if not (name.startswith("META-INF/") or name.endswith(skipped) or "\n" in name)
    ]


def compile_jars(cache: Path, size_limit: int, jars: Sequence[Path], class_path: str) -> int:
    """Gives the exit status of the VM that loaded their classes."""
    path = pathsep.join(filter(None, [*map(str, jars), class_path]))
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", prefix="pyjvm-tool-") as names:
        names.writelines(f"{name}\n" for jar in jars for name in _class_names(jar))
        names.flush()
        arguments = [f"-XX:PrecompiledClassesFile={names.name}", "-cp", path, "--version"]
        return run_and_compile(cache, size_limit, arguments, DEVNULL)
