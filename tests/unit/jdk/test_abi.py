"""The assembly that calls C and is called by it, on both processors."""

import platform
import subprocess
from pathlib import Path

import pytest

from builder.paths import INCLUDE


@pytest.mark.parametrize("processor", ["x86_64", "aarch64"])
def test_arguments_and_results_arrive(processor, require_tool, tmp_path):
    compiler, emulator = ["cc"], []
    if processor != platform.machine():
        compiler = [require_tool(f"{processor}-linux-gnu-gcc"), "-static"]
        emulator = [require_tool(f"qemu-{processor}")]
    source, program = Path(__file__).with_name("abi_check.c"), tmp_path / "check"
    options = ["-O2", "-fno-strict-aliasing", f"-I{INCLUDE}"]
    subprocess.run([*compiler, *options, source, "-o", program], check=True)
    printed = subprocess.run([*emulator, program], check=True, capture_output=True, text=True)
    line = "".join(f"{i}/{i}.5 " for i in range(11)) + "0.75"
    assert printed.stdout.splitlines() == [line, line, line, "-5"]
