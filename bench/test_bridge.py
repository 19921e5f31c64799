"""What crossing between Python and Java costs, beside JPype and pyjnius on HotSpot."""

import json
import os
import statistics
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.javac import Compilation
from tests.support.jpype_scripts import H2_JAR, run_script
from tests.support.reference import reference_home
from tests.support.vms import pyjvm_command

FOLDER = Path(__file__).with_name("bridge")
PEERS = {"jpype": "jpype", "pyjnius": "jnius_config"}  # a module of each that starts no VM
STARTS = 9
# How many times cheaper than the better peer pyjvm must be.
GOALS = {
    "static_call": 4,
    "instance_call": 4,
    "overloaded_call": 4,
    "string_in_out": 4,
    "construct": 4,
    "callback": 4,
    "iterate_item": 4,
    "array_in_100mb": 2,
    "array_out_100mb": 2,
    "field_get": 1,
    "list_in": 1,
    "list_as_array": 1,
    "bytes_in": 1,
    "small_array_in": 1,
    "callable_in": 1,
}


def measure(backend, classes, cache, *operations):
    environment = {**os.environ, "JAVA_HOME": str(reference_home()), "PYJVM_CACHE_DIR": str(cache)}
    command = [sys.executable, FOLDER / "cost.py", backend, classes, *operations]
    return json.loads(subprocess.check_output(command, env=environment))


def table(costs, ratios):
    yield f"{'ns (MB for rss)':18}" + "".join(f"{name:>16}" for name in costs) + f"{'ratio':>10}"
    for operation, ratio in ratios.items():
        cells = "".join(f"{found[operation]:16,.0f}" for found in costs.values())
        yield f"{operation:18}{cells}{ratio:10,.1f}"


def test_bridge(tmp_path, capsys):
    for module in PEERS.values():
        pytest.importorskip(module, reason="needs the extra `bench`")
    classes = Compilation((FOLDER / "Bridge.java",)).classes()
    costs = {backend: measure(backend, classes, tmp_path) for backend in ("pyjvm", *PEERS)}
    ratios = {
        operation: min(costs[peer][operation] for peer in PEERS) / cost
        for operation, cost in costs["pyjvm"].items()
    }
    with capsys.disabled():
        print("", *table(costs, ratios), sep="\n")
    assert {name: ratios[name] for name, goal in GOALS.items() if ratios[name] < goal} == {}


def test_start(tmp_path, wait_for_compilers, capsys):
    """Import, start and first call, in a process after the first."""
    pytest.importorskip(PEERS["pyjnius"], reason="needs the extra `bench`")
    classes = Compilation((FOLDER / "Bridge.java",)).classes()

    def start(backend):
        wait_for_compilers()
        return measure(backend, classes, tmp_path, "start")["start"] / 1e6

    start("pyjvm")
    ours, theirs = (
        statistics.median(start(backend) for _ in range(STARTS)) for backend in ("pyjvm", "pyjnius")
    )
    with capsys.disabled():
        print(f"\nstart: pyjvm {ours:.1f} ms, pyjnius {theirs:.1f} ms, ratio {theirs / ours:.2f}")


@pytest.mark.skipif(not H2_JAR.exists(), reason="needs `apt-get install libh2-java`")
def test_fetching_rows_through_jaydebeapi(tmp_path, capsys):
    pytest.importorskip("jaydebeapi", reason="needs the extra `bench`")

    def seconds(backend):
        result = run_script(pyjvm_command(tmp_path), backend, FOLDER / "fetch.py", H2_JAR)
        return json.loads(result.checked().stdout)

    times = {
        "jpype": seconds("jpype"),
        "pyjvm, empty cache": seconds("pyjvm"),
        "pyjvm": seconds("pyjvm"),
    }
    with capsys.disabled():
        print(f"\n{'100,000 rows, ms':20}{'first':>8}{'best':>8}")
        for name, (first, best) in times.items():
            print(f"{name:20}{first * 1000:8,.0f}{best * 1000:8,.0f}")
    assert min(times["jpype"]) / min(times["pyjvm"]) >= 2
