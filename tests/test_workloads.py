"""The benchmark workloads and other real programs give HotSpot's output."""

from pathlib import Path

import pytest

from bench.workloads import APPS, KERNEL_SIZES, kernel_command
from tests.support.jobs import load_jobs
from tests.support.vms import TIERS

JOBS = [
    pytest.param(job, id=job.name, marks=[pytest.mark.debian] if job.packages else [])
    for job in [*APPS, *load_jobs(Path(__file__).with_name("compatibility"))]
]


@pytest.mark.parametrize("kernel", KERNEL_SIZES)
def test_kernel(kernel, each_tier, hotspot):
    two_iterations = "\n\n"
    expected = kernel_command(hotspot, kernel)(stdin=two_iterations).checked()
    kernel_command(each_tier, kernel)(stdin=two_iterations).assert_same_as(expected)


@pytest.mark.parametrize("tier", ["loop", "stubs", "mixed"])
@pytest.mark.parametrize("job", JOBS)
def test_job(job, tier, pyjvm, hotspot, tmp_path_factory):
    assert job.is_installed(), job.installation_hint()
    expected = job.run(hotspot, tmp_path_factory.mktemp("oracle")).checked()
    assert expected.stdout, "the job gives nothing to compare"
    vm = pyjvm.with_options(*TIERS[tier])
    job.run(vm, tmp_path_factory.mktemp("job")).assert_same_as(expected)
