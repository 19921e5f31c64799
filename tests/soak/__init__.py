"""Threads, class loaders, deoptimisations and callbacks, which must not take ever more memory."""

import ctypes
import gc
from dataclasses import dataclass
from pathlib import Path

from pyjvm import JVM
from tests.support.guests import count_open, memory_megabytes
from tests.support.javac import Compilation

HERE = Path(__file__).parent


class MallocInfo(ctypes.Structure):
    """glibc's `struct mallinfo2`."""

    _fields_ = (
        ("before_mapped", ctypes.c_size_t * 4),
        ("mapped", ctypes.c_size_t),
        ("before_used", ctypes.c_size_t * 2),
        ("used", ctypes.c_size_t),
        ("rest", ctypes.c_size_t * 2),
    )


@dataclass(frozen=True)
class Usage:
    """What is left after a collection. Sizes are in KB."""

    resident: int
    malloc: int
    heap: int
    stubs: int
    modules: int  # loaded ones
    descriptors: int
    classes: int
    python_objects: int


def _malloc_bytes() -> int:
    function = ctypes.CDLL(None).mallinfo2
    function.restype = MallocInfo
    facts = function()
    return int(facts.used + facts.mapped)


def _stub_bytes() -> int:
    files = (link for link in Path("/proc/self/fd").iterdir() if link.exists())
    return sum(file.stat().st_blocks * 512 for file in files if "stubs" in str(file.readlink()))


def _module_count() -> int:
    lines = Path("/proc/self/maps").read_text().splitlines()
    return len({line.split(maxsplit=5)[-1] for line in lines if "/jit_" in line})


class Soak:
    def __init__(self, *options: str) -> None:
        self.vm = JVM([Compilation((HERE / "Rounds.java",)).classes()], ["-Xmx64m", *options])
        self.rounds = 0
        self._plugins = Compilation((HERE / "Plugin.java",)).classes()
        self._expected = self._round()

    def _round(self) -> int:
        """The callback is in a cycle through both heaps."""
        cycle = self.vm.load("java.util.ArrayList")()

        def callback(number: int) -> int:
            return number * number + cycle.size()

        cycle.add(self.vm.cast(callback, "java.util.function.IntUnaryOperator"))
        self.rounds += 1
        return int(self.vm.load("Rounds").run(self._plugins, self.rounds, callback))

    def run(self, rounds: int) -> None:
        for _ in range(rounds):
            assert self._round() == self._expected

    def usage(self) -> Usage:
        gc.collect()
        self.vm.collect()
        stats = self.vm.stats()
        return Usage(
            resident=round(memory_megabytes()[1] * 1024),
            malloc=_malloc_bytes() // 1024,
            heap=stats["heap"]["used"] // 1024,
            stubs=_stub_bytes() // 1024,
            modules=_module_count(),
            descriptors=count_open("fd"),
            classes=stats["classes"]["loaded"],
            python_objects=len(gc.get_objects()),
        )
