"""The VMs that are compared, and the summary of their times."""

from collections import defaultdict

import pytest

from bench import compilers
from bench.ratios import Times, ratio_table, time_table
from tests.support.vms import hotspot_command, pyjvm_command

PYJVM_MODES = {"loop": ("-Xint",), "stubs": ("-Xtemplate",), "mixed": ()}
HOTSPOT_MODES = {
    "hotspot-int": ("-Xint",),
    "hotspot-c1": ("-XX:TieredStopAtLevel=1",),
    "hotspot": (),
}
SUITES = pytest.StashKey[dict[str, Times]]()


@pytest.fixture(params=[*PYJVM_MODES, *HOTSPOT_MODES])
def vm_name(request):
    return request.param


@pytest.fixture
def vm(vm_name, tmp_path):
    """A VM in one mode. pyjvm's cache starts empty, so that no workload warms it for another."""
    if vm_name in HOTSPOT_MODES:
        return hotspot_command().with_options(*HOTSPOT_MODES[vm_name])
    return pyjvm_command(tmp_path / "cache").with_options(*PYJVM_MODES[vm_name])


@pytest.fixture(scope="session")
def wait_for_compilers():
    compilers.adopt_compilers()
    return compilers.wait_for_compilers


@pytest.fixture
def report_time(request):
    """Enters seconds in a table of the summary."""

    def enter(table, workload, column, seconds):
        suites = request.config.stash.setdefault(SUITES, {})
        suites.setdefault(table, defaultdict(dict))[workload][column] = seconds

    return enter


@pytest.fixture
def report(report_time, benchmark, vm_name):
    """Enters a statistic of the finished benchmark in the summary."""

    def enter(suite, workload, statistic):
        if benchmark.stats:
            report_time(f"{suite}, {statistic}", workload, vm_name, benchmark.stats[statistic])

    return enter


@pytest.hookimpl(trylast=True)
def pytest_terminal_summary(terminalreporter, config):
    for suite, times in config.stash.get(SUITES, {}).items():
        terminalreporter.section(f"{suite}: milliseconds")
        terminalreporter.line("\n".join(time_table(times)))
        if any(HOTSPOT_MODES.keys() & row.keys() for row in times.values()):
            terminalreporter.section(f"{suite}: speed ratios, above 1 where pyjvm is faster")
            terminalreporter.line("\n".join(ratio_table(times)))
