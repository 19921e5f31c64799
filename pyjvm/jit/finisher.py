"""Compiles what VMs have left in a cache's spool (tiering/spool.pyx), one process at a time.

A file there is named BUILD-TIME-STORE. Python translates on one core, and C compilers use others.
"""

import contextlib
import fcntl
import gc
import os
import signal
import time
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from pathlib import Path

from pyjvm._vm import build_key, trim_cache
from pyjvm.cache.index import Entry, changing
from pyjvm.cache.store import read_sealed
from pyjvm.jit.backlog import Backlog, refusal_key
from pyjvm.jit.compiler import Job, build
from pyjvm.jit.processes import defer_collection, detach
from pyjvm.jit.toolchain import Toolchain
from pyjvm.tiering.protocol import Outcome

# What is under way when this is reached takes a few seconds more, and two minutes are the limit.
CPU_SECONDS = 105
WALL_SECONDS = 30 * 60
LOWEST_PRIORITY = 19
MOST_COMPILERS = 4  # more would wait for the translation
MODULE_SIZE = 300_000  # in bytes of C; a warm run pays for each module that it opens
LOCK = 0


def _build(jobs: list[Job], toolchain: Toolchain, folder: Path) -> None:
    build(jobs, toolchain, folder)
    with contextlib.suppress(OSError), changing(folder) as index:
        for job in jobs:
            if not job.function:
                index.put(refusal_key(job.facts.request), Entry(time.time_ns()))


class Finisher:
    """Whoever uses one must hold the spool's lock."""

    def __init__(self, cache: Path) -> None:
        self.cache = cache
        self.backlogs: dict[str, Backlog] = {}
        self.toolchain = Toolchain()
        self.compiler_count = min(len(os.sched_getaffinity(0)), MOST_COMPILERS)
        self.pool = ThreadPoolExecutor(self.compiler_count)
        self.building: dict[Future[None], list[Job]] = {}

    def close(self) -> None:
        """Drop what is under way."""
        self.toolchain.close()
        self.pool.shutdown()

    def spooled(self) -> list[Path]:
        """The files that this build of pyjvm has written, oldest first."""
        files = (self.cache / "spool").glob(f"{build_key():016x}-*-*")
        return sorted(file for file in files if not file.suffix)

    def left(self) -> int:
        """How many requests have been read, and are not done."""
        return sum(map(len, self.backlogs.values())) + sum(map(len, self.building.values()))

    def drain(self) -> Iterator[list[Job]]:
        """Gives the jobs of each module once it is built, until the spool is empty."""
        while (files := self.spooled()) or self.left() or self.building:
            # Code that is under way would look to the new requests as if it were missing.
            yield from self._await_builds(0 if files else self.compiler_count - 1)
            for file in files:
                self._take_in(file)
            if any(self.backlogs.values()):
                self._start_module(max(self.backlogs.values(), key=Backlog.heat))
            else:
                yield from self._await_builds(0)

    def _take_in(self, file: Path) -> None:
        store = file.name.rpartition("-")[2]
        backlog = self.backlogs.setdefault(store, Backlog(self.cache / "code" / store))
        contents = read_sealed(file)
        file.unlink(missing_ok=True)
        backlog.add(contents)

    def _start_module(self, backlog: Backlog) -> None:
        jobs: list[Job] = []
        while backlog and sum(len(job.function.text) for job in jobs if job.function) < MODULE_SIZE:
            jobs += backlog.take()
        self.building[self.pool.submit(_build, jobs, self.toolchain, backlog.folder)] = jobs
        gc.collect()

    def _await_builds(self, most_left: int) -> Iterator[list[Job]]:
        while len(self.building) > most_left:
            for built in wait(self.building, return_when=FIRST_COMPLETED).done:
                built.result()
                yield self.building.pop(built)


def _become_idle() -> None:
    os.nice(LOWEST_PRIORITY)
    with contextlib.suppress(OSError):
        os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
        # Where Linux shares time among sessions, a process's own priority counts only inside one.
        Path("/proc/self/autogroup").write_text(str(LOWEST_PRIORITY))


def _drain_within_limits(finisher: Finisher) -> bool:
    """False if it had to give up."""
    for jobs in finisher.drain():
        if sum(os.times()[:4]) > CPU_SECONDS or (jobs and jobs[0].outcome is Outcome.NO_COMPILER):
            return False
    return True


def _has_more(finisher: Finisher) -> bool:
    """Gives up the lock first: a VM that finds it taken must be sure that its file will be seen."""
    fcntl.flock(LOCK, fcntl.LOCK_UN)
    with contextlib.suppress(BlockingIOError):
        if finisher.spooled():
            fcntl.flock(LOCK, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
    return False


def main(cache: str, size_limit: str) -> None:
    """Standard input is the spool's lock, which the VM has taken."""
    detach()
    defer_collection()
    os.chdir("/")
    if os.environ.get("PYJVM_FINISH_COMPILES") != "eager":
        _become_idle()
    signal.alarm(WALL_SECONDS)
    with contextlib.closing(Finisher(Path(cache))) as finisher:
        while _drain_within_limits(finisher):
            trim_cache(finisher.cache, int(size_limit))
            if not _has_more(finisher):
                return
    trim_cache(finisher.cache, int(size_limit))
