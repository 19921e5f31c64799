"""Peak speed: the best iteration of each kernel, in a process that has warmed up."""

import contextlib
import time

import pytest

from bench.workloads import KERNEL_SIZES, running_kernel

WARM_UP_SECONDS = 2


@contextlib.contextmanager
def warmed_up(vm, kernel):
    with running_kernel(vm, kernel) as iterate:
        deadline = time.monotonic() + WARM_UP_SECONDS
        while time.monotonic() < deadline:
            iterate()
        yield iterate


@pytest.mark.benchmark(min_rounds=3, max_time=1)
@pytest.mark.parametrize("kernel", KERNEL_SIZES)
def test_kernel(kernel, vm, has_code_cache, benchmark, report, wait_for_compilers):
    if has_code_cache:
        with warmed_up(vm, kernel):
            pass  # This run only fills the cache.
    wait_for_compilers()
    benchmark.group = kernel
    with warmed_up(vm, kernel) as iterate:
        benchmark(iterate)
    wait_for_compilers()
    report("kernels", kernel, "min")
