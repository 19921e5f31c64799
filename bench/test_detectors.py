"""What each way of finding hot code costs, and how soon it gets a kernel to its peak speed."""

import time
from dataclasses import replace

import pytest

from bench.workloads import KERNEL_SIZES, running_kernel
from tests.support.vms import pyjvm_command

DETECTORS = {name: f"-XX:HotSpotDetection={name}" for name in ("counter", "sampling", "trace")}
OVERHEAD_SECONDS, PEAK_SECONDS = 1, 4
NEAR_PEAK = 1.25


@pytest.fixture
def cold(tmp_path, wait_for_compilers):
    yield pyjvm_command(tmp_path / "cache").with_options("-XX:-FinishCompilesAfterExit")
    wait_for_compilers()


def iterations(vm, kernel, seconds):
    """How long each took, and when it ended, counted from the start of the process."""
    times = []
    with running_kernel(vm, kernel) as iterate:
        start = last = time.monotonic()
        while last - start < seconds:
            iterate()
            now = time.monotonic()
            times.append((now - last, now - start))
            last = now
    return times


@pytest.mark.parametrize("detector", ["none", *DETECTORS])
@pytest.mark.parametrize("kernel", KERNEL_SIZES)
def test_overhead(kernel, detector, cold, report_figure):
    vm = cold.with_options(DETECTORS.get(detector, "-Xtemplate"))
    without_compiler = replace(vm, variables={**vm.variables, "CC": "false"})
    best, _ = min(iterations(without_compiler, kernel, OVERHEAD_SECONDS))
    report_figure("detectors, overhead", kernel, detector, best)


@pytest.mark.parametrize("detector", DETECTORS)
@pytest.mark.parametrize("kernel", KERNEL_SIZES)
def test_time_to_peak(kernel, detector, cold, report_figure):
    times = iterations(cold.with_options(DETECTORS[detector]), kernel, PEAK_SECONDS)
    peak, _ = min(times)
    reached = next(end for duration, end in times if duration <= peak * NEAR_PEAK)
    report_figure("detectors, time to peak", kernel, detector, reached)
    report_figure("detectors, peak", kernel, detector, peak)
