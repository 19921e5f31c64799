"""Whole runs: the median time of a real program's process, once pyjvm's cache is warm."""

import tempfile

import pytest

from bench.workloads import APPS
from tests.support.vms import hotspot_command


@pytest.mark.parametrize("job", APPS, ids=str)
def test_app(job, vm, benchmark, report, wait_for_compilers, tmp_path):
    if not job.is_installed():
        pytest.skip(job.installation_hint())
    command = job.command(vm)

    def prepare():
        wait_for_compilers()
        return (), {"cwd": tempfile.mkdtemp(dir=tmp_path)}

    expected = job.command(hotspot_command())(cwd=tempfile.mkdtemp(dir=tmp_path)).checked()
    benchmark.group = job.name
    benchmark.pedantic(command, setup=prepare, warmup_rounds=2, rounds=5).assert_same_as(expected)
    report("apps", job.name, "median")
