"""Runs the C compiler that `CC` names."""

import os
import platform
import shlex
import subprocess
from functools import cached_property
from pathlib import Path

INCLUDE = Path(__file__).parent.parent / "_include"
TIME_LIMIT = 120
FLAGS = [
    *["-fPIC", "-shared", "-nostdlib", "-pipe", "-w", "-fvisibility=hidden", "-fwrapv"],
    *["-ffp-contract=off", "-fno-math-errno", "-fno-stack-protector", "-fno-plt"],
    # Stack walks follow frame pointers, and need every call to return to its caller.
    *["-fno-omit-frame-pointer", "-fno-optimize-sibling-calls"],
    *["-fno-asynchronous-unwind-tables", "-fno-tree-slp-vectorize", "-Wl,-z,noseparate-code"],
    *["-march=native", "-fcf-protection=none"] * (platform.machine() == "x86_64"),
]
GCC_FLAGS = [
    *["-ftree-loop-vectorize", "-fvect-cost-model=dynamic", "-fno-ipa-icf", "-fno-ipa-ra"],
    # These take a fifth of gcc's time, and find little that the IR's passes have left.
    *["-fno-ipa-cp", "-fno-ipa-sra", "-fno-ipa-modref", "-fno-tree-pta", "-fno-gcse", "-fno-dse"],
    *["-fno-rerun-cse-after-loop", "-fno-schedule-insns2", "-ftrack-macro-expansion=0"],
    "--param=ggc-min-heapsize=200000",
]


class CompilerError(Exception):
    """Why there is no module."""


class Toolchain:
    """gcc, or anything that takes its options."""

    def __init__(self) -> None:
        program, *options = shlex.split(os.environ.get("CC", "")) or ["cc"]
        self.command = [str(Path(program).absolute()) if "/" in program else program, *options]

    def _run(self, *arguments: str, source: str = "") -> str:
        try:
            result = subprocess.run(
                [*self.command, *arguments],
                input=source.encode(),
                capture_output=True,
                timeout=TIME_LIMIT,
                check=False,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise CompilerError(str(error)) from error
        if result.returncode:
            lines = result.stderr.decode(errors="replace").splitlines()
            errors = [line for line in lines if "error" in line]
            raise CompilerError(next(iter(errors + lines), f"{self.command[0]} failed"))
        return result.stdout.decode(errors="replace")

    @cached_property
    def flags(self) -> list[str]:
        """Those that this compiler understands."""
        is_clang = "__clang__" in self._run("-dM", "-E", "-xc", "-")
        return FLAGS if is_clang else FLAGS + GCC_FLAGS

    def build(self, name: str, source: str, scratch: Path, optimizes_fully: bool = True) -> bytes:
        """The extension module for a source file."""
        level = "-O2" if optimizes_fully else "-Og"
        options = [level, *self.flags, f"-I{INCLUDE}", f"-DMODULE_NAME={name}"]
        output = scratch / f"{name}.{os.getpid()}.output"
        try:
            self._run(*options, "-xc", "-", "-o", str(output), source=source)
            return output.read_bytes()
        finally:
            output.unlink(missing_ok=True)
