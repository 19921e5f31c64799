"""The programs that are measured: small kernels for peak speed, and apps for whole runs."""

import contextlib
import functools
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

from tests.support.folders import ROOT
from tests.support.javac import Compilation
from tests.support.jobs import load_jobs
from tests.support.vms import Command, hotspot_command

FOLDER = Path(__file__).resolve().parent
SEED = 42
KERNEL_SIZES = {
    "Recursion": 22,
    "ArrayLoops": 1200,
    "FloatingPoint": 250,
    "Dispatch": 5000,
    "ShortLived": 120_000,
    "LongLived": 4000,
    "WordCount": 8000,
    "Parsing": 40_000,
    "Streams": 35_000,
    "Locks": 180_000,
}
APPS = load_jobs(FOLDER / "apps")
# Never tune for these: they show whether the speed of the apps carries over.
UNTUNED_APPS = [
    job
    for job in load_jobs(ROOT / "tests" / "compatibility")
    if job.name in {"clojure", "poi", "antlr", "derby"}
]


def kernel_command(vm: Command, kernel: str) -> Command:
    """A command that runs the kernel once for each byte of its input, printing the checksum."""
    classes = Compilation(tuple(sorted(FOLDER.glob("kernels/*.java")))).classes()
    return vm.with_options("-cp", classes, "Harness", kernel, str(KERNEL_SIZES[kernel]), str(SEED))


@functools.cache
def expected_checksum(kernel: str) -> str:
    return kernel_command(hotspot_command(), kernel)(stdin="\n").checked().stdout


@contextlib.contextmanager
def running_kernel(vm: Command, kernel: str) -> Iterator[Callable[[], None]]:
    """Start a kernel's process. Yields a function that has it run one more iteration."""
    command, checksum = kernel_command(vm, kernel), expected_checksum(kernel)
    pipe, environment = subprocess.PIPE, command.environment()
    with subprocess.Popen(
        command.words, env=environment, stdin=pipe, stdout=pipe, text=True
    ) as process:

        def iterate() -> None:
            assert process.stdout is not None
            print(file=process.stdin, flush=True)
            assert process.stdout.readline() == checksum

        yield iterate
