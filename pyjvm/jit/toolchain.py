"""Runs the C compiler that `CC` names."""

import contextlib
import os
import platform
import shlex
import signal
import subprocess
import tempfile
import threading
from pathlib import Path

from pyjvm._vm import extend_key, processor_level

INCLUDE = Path(__file__).parent.parent / "_include"
TIME_LIMIT = 120
FLAGS = [
    *["-fPIC", "-shared", "-nostdlib", "-pipe", "-w", "-fvisibility=hidden", "-fwrapv"],
    *["-ffp-contract=off", "-fno-math-errno", "-fno-stack-protector", "-fno-plt"],
    # Stack walks follow frame pointers, and need every call to return to its caller.
    *["-fno-omit-frame-pointer", "-fno-optimize-sibling-calls"],
    *["-fno-asynchronous-unwind-tables", "-fno-tree-slp-vectorize", "-Wl,-z,noseparate-code"],
]
X86_LEVELS = ["x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4"]
if platform.machine() == "x86_64":
    FLAGS += [f"-march={X86_LEVELS[processor_level()]}", "-mtune=native", "-fcf-protection=none"]
GCC_FLAGS = [
    *["-ftree-loop-vectorize", "-fvect-cost-model=dynamic", "-fno-ipa-icf", "-fno-ipa-ra"],
    "-fpeel-loops",  # unrolls those with a few turns completely
    # These take a fifth of gcc's time, and find little that the IR's passes have left.
    *["-fno-ipa-cp", "-fno-ipa-sra", "-fno-ipa-modref", "-fno-tree-pta", "-fno-gcse", "-fno-dse"],
    *["-fno-rerun-cse-after-loop", "-fno-schedule-insns2", "-ftrack-macro-expansion=0"],
    # It would put scalar minima and maxima in vector registers, which are slower for that.
    *["-mno-stv"] * (platform.machine() == "x86_64"),
    "--param=ggc-min-heapsize=200000",
]


class CompilerError(Exception):
    """Why there is no module."""


class NoCompilerError(CompilerError):
    """Another source file would fare no better."""


def module_key(source: str, optimizes_fully: bool) -> int:
    """Its lowest bits are the level of processor that the module needs."""
    key = extend_key(optimizes_fully, source.encode())
    return key - key % len(X86_LEVELS) + processor_level()


def _kill(process: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(ProcessLookupError):
        if process.returncode is None:
            os.killpg(process.pid, signal.SIGKILL)


class Toolchain:
    """gcc, or anything that takes its options. Several threads may use it at once."""

    def __init__(self) -> None:
        program, *options = shlex.split(os.environ.get("CC", "")) or ["cc"]
        self._command = [str(Path(program).absolute()) if "/" in program else program, *options]
        self._flags: list[str] = []
        self._lock = threading.Lock()
        self._running: set[subprocess.Popen[bytes]] = set()
        self._is_closed = False

    def close(self) -> None:
        """Make every build fail at once, those under way too."""
        with self._lock:
            self._is_closed = True
            for process in self._running:
                _kill(process)

    def _start(self, arguments: list[str], scratch: str) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._is_closed:
                raise NoCompilerError("the compiler was stopped")
            try:
                process = subprocess.Popen(
                    [*self._command, *arguments],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    env=os.environ | {"TMPDIR": scratch},
                    process_group=0,
                )
            except OSError as error:
                raise NoCompilerError(str(error)) from error
            self._running.add(process)
            return process

    def _run(self, arguments: list[str], scratch: str, source: str = "") -> str:
        with self._start(arguments, scratch) as process:
            try:
                output, messages = process.communicate(source.encode(), TIME_LIMIT)
            except subprocess.TimeoutExpired as error:
                raise NoCompilerError(f"{self._command[0]} took over {TIME_LIMIT} s") from error
            finally:
                with self._lock:
                    _kill(process)
                    self._running.remove(process)
        if process.returncode:
            lines = messages.decode(errors="replace").splitlines()
            errors = [line for line in lines if "error" in line]
            raise CompilerError(next(iter(errors + lines), f"{self._command[0]} failed"))
        return output.decode(errors="replace")

    def build(self, file: Path, source: str, optimizes_fully: bool = True) -> bytes:
        """The extension module that is to be kept as that file."""
        with tempfile.TemporaryDirectory(".scratch", dir=file.parent) as scratch:
            if not self._flags:
                is_clang = "__clang__" in self._run(["-dM", "-E", "-xc", "-"], scratch)
                self._flags = FLAGS if is_clang else FLAGS + GCC_FLAGS
            options = ["-O2" if optimizes_fully else "-Og", *self._flags, f"-I{INCLUDE}"]
            options += [f"-DMODULE_NAME={file.stem}", "-xc", "-", "-o", f"{scratch}/module"]
            self._run(options, scratch, source)
            return Path(scratch, "module").read_bytes()
