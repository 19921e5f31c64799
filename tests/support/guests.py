"""For tests of a VM's life inside Python, most of which need a process of their own."""

import inspect
import os
import sys
import time
import traceback
from collections.abc import Callable
from pathlib import Path

from tests.support.folders import ROOT
from tests.support.javac import Compilation
from tests.support.vms import Command, Result

SOURCES = tuple(sorted((ROOT / "tests/bridge/guests").glob("*.java")))
RUNNER = "import runpy, sys; runpy.run_path(sys.argv[1])[sys.argv[2]](*sys.argv[3:])"


def guest_classes() -> Path:
    return Compilation(SOURCES).classes()


def run_alone(
    command: Command, scenario: Callable[..., None], *arguments: str | Path, **variables: str
) -> Result:
    """Call a function of a test module in a new Python, with the command's cache."""
    words = (sys.executable, "-c", RUNNER, inspect.getfile(scenario), scenario.__name__)
    return Command(words, {**command.variables, **variables})(*arguments, cwd=ROOT)


def start_child(work: Callable[[], object]) -> int:
    if pid := os.fork():
        return pid
    try:
        work()
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def finish_children(*pids: int) -> None:
    assert [os.waitpid(pid, 0)[1] for pid in pids] == [0] * len(pids)


def count_open(kind: str) -> int:
    """Of this process: "fd" counts descriptors, and "task" threads."""
    return len(os.listdir(f"/proc/self/{kind}"))


def memory_megabytes() -> tuple[float, float]:
    """This process's address space, and how much of it is resident."""
    pages = Path("/proc/self/statm").read_text().split()
    mapped, resident = (int(count) * os.sysconf("SC_PAGE_SIZE") / 2**20 for count in pages[:2])
    return mapped, resident


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.005)
