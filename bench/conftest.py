"""The VMs that are compared, and the summary of their times."""

from collections import defaultdict

import pytest

from bench import compilers
from bench.ratios import Times, figure_table, ratio_table
from tests.support.vms import hotspot_command, pyjvm_command

PYJVM_MODES = {"loop": ("-Xint",), "stubs": ("-Xtemplate",), "client": ("-client",), "mixed": ()}
HOTSPOT_MODES = {
    "hotspot-int": ("-Xint",),
    "hotspot-c1": ("-XX:TieredStopAtLevel=1",),
    "hotspot": (),
}
SCALES = {"milliseconds": 1e3, "megabytes": 1e-3}  # from seconds and kilobytes
SUITES = pytest.StashKey[dict[tuple[str, str], Times]]()  # by title and unit


@pytest.fixture(params=[*PYJVM_MODES, *HOTSPOT_MODES])
def vm_name(request):
    return request.param


@pytest.fixture
def vm(vm_name, tmp_path):
    """A VM in one mode. pyjvm's cache starts empty, so that no workload warms it for another."""
    if vm_name in HOTSPOT_MODES:
        return hotspot_command().with_options(*HOTSPOT_MODES[vm_name])
    return pyjvm_command(tmp_path / "cache").with_options(*PYJVM_MODES[vm_name])


@pytest.fixture
def has_code_cache(vm_name):
    return vm_name in ("client", "mixed")


@pytest.fixture(scope="session")
def wait_for_compilers():
    compilers.adopt_compilers()
    return compilers.wait_for_compilers


@pytest.fixture
def report_figure(request):
    """Enters seconds, or kilobytes, in a table of the summary."""

    def enter(table, workload, column, figure, unit="milliseconds"):
        suites = request.config.stash.setdefault(SUITES, {})
        suites.setdefault((table, unit), defaultdict(dict))[workload][column] = figure

    return enter


@pytest.fixture
def report(report_figure, benchmark, vm_name):
    """Enters a statistic of the finished benchmark in the summary."""

    def enter(suite, workload, statistic):
        if benchmark.stats:
            report_figure(f"{suite}, {statistic}", workload, vm_name, benchmark.stats[statistic])

    return enter


@pytest.hookimpl(trylast=True)
def pytest_terminal_summary(terminalreporter, config):
    for (suite, unit), times in config.stash.get(SUITES, {}).items():
        terminalreporter.section(f"{suite}: {unit}")
        terminalreporter.line("\n".join(figure_table(times, SCALES[unit])))
        if any(HOTSPOT_MODES.keys() & row.keys() for row in times.values()):
            terminalreporter.section(f"{suite}: ratios, above 1 where pyjvm is better")
            terminalreporter.line("\n".join(ratio_table(times)))
