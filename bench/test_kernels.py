"""Peak speed: the best iteration of each kernel, in a process that has warmed up."""

import contextlib
import functools
import subprocess
import time

import pytest

from bench.workloads import KERNEL_SIZES, kernel_command
from tests.support.vms import hotspot_command

WARM_UP_SECONDS = 2


@functools.cache
def expected_checksum(kernel):
    return kernel_command(hotspot_command(), kernel)(stdin="\n").checked().stdout


@contextlib.contextmanager
def warmed_up(vm, kernel):
    """Start a kernel's process. Yields a function that has it run one more iteration."""
    command, checksum = kernel_command(vm, kernel), expected_checksum(kernel)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen(command.words, env=command.environment(), **pipes) as process:

        def iterate():
            process.stdin.write("\n")
            assert process.stdout.readline() == checksum

        deadline = time.monotonic() + WARM_UP_SECONDS
        while time.monotonic() < deadline:
            iterate()
        yield iterate


@pytest.mark.benchmark(min_rounds=3, max_time=1)
@pytest.mark.parametrize("kernel", KERNEL_SIZES)
def test_kernel(kernel, vm, vm_name, benchmark, report, wait_for_compilers):
    if vm_name == "mixed":
        with warmed_up(vm, kernel):
            pass  # This run only fills the cache.
    wait_for_compilers()
    benchmark.group = kernel
    with warmed_up(vm, kernel) as iterate:
        benchmark(iterate)
    wait_for_compilers()
    report("kernels", kernel, "min")
