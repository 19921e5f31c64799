"""Whole runs: the median time and the peak memory of a real program's process."""

import shutil
import tempfile
from dataclasses import replace

import pytest

from bench.workloads import APPS, UNTUNED_APPS
from tests.support.vms import hotspot_command, pyjvm_command


@pytest.fixture(params=[*APPS, *UNTUNED_APPS], ids=str)
def job(request):
    if not request.param.is_installed():
        pytest.skip(request.param.installation_hint())
    return request.param


def peak_kilobytes(command, folder):
    """A child of this process would count this one's memory too, so GNU time starts it."""
    timed = replace(command, words=("time", "--format=%M", *command.words))
    return int(timed(cwd=folder).checked().stderr.split()[-1])


@pytest.fixture
def measure(job, benchmark, report_figure, wait_for_compilers, tmp_path):
    def run(column, command, warmup_rounds, before_each=lambda: None):
        def prepare():
            wait_for_compilers()
            before_each()
            return (), {"cwd": tempfile.mkdtemp(dir=tmp_path)}

        expected = job.command(hotspot_command())(cwd=tempfile.mkdtemp(dir=tmp_path)).checked()
        benchmark.group = job.name
        result = benchmark.pedantic(command, setup=prepare, warmup_rounds=warmup_rounds, rounds=3)
        result.assert_same_as(expected)
        peak = peak_kilobytes(command, prepare()[1]["cwd"])
        wait_for_compilers()
        suite = "apps" if job in APPS else "untuned apps"
        if benchmark.stats:
            report_figure(f"{suite}, median", job.name, column, benchmark.stats["median"])
        report_figure(f"{suite}, peak resident size", job.name, column, peak, "megabytes")

    return run


def test_app(job, vm, vm_name, has_code_cache, measure):
    measure(vm_name, job.command(vm), warmup_rounds=3 if has_code_cache else 1)


def test_with_an_empty_cache(job, measure, tmp_path):
    cache = tmp_path / "cache"
    # What would be compiled after exit is only thrown away here.
    vm = pyjvm_command(cache).with_options("-XX:-FinishCompilesAfterExit")
    measure("cold", job.command(vm), 0, lambda: shutil.rmtree(cache, ignore_errors=True))


def test_hotspot_with_its_aot_cache(job, measure, tmp_path):
    cache = tmp_path / "job.aot"
    training = hotspot_command().with_options(f"-XX:AOTCacheOutput={cache}")
    job.command(training)(cwd=tempfile.mkdtemp(dir=tmp_path)).checked()
    vm = hotspot_command().with_options("-XX:AOTMode=on", f"-XX:AOTCache={cache}")
    measure("hotspot-aot", job.command(vm), warmup_rounds=1)
