"""`python -m bench.warmup`: plots throughput against time since start. See bench/README.md."""

import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click
import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bench.compilers import adopt_compilers, wait_for_compilers
from bench.workloads import APPS
from tests.support.folders import ROOT
from tests.support.jobs import Job
from tests.support.vms import Command, hotspot_command, pyjvm_command

REPEATABLE = ("ecj", "saxon", "jackson")  # their main methods return, and may be called again
COLORS = {"HotSpot": "#7f7f7f", "pyjvm, empty cache": "#1f77b4", "pyjvm, warm cache": "#d95f02"}
STEP_SECONDS = 0.1  # shorter runs are averaged, or collections would hide the trend
Curves = dict[str, list[float]]  # by VM, the seconds after its start at which each run ended


def ends_of_runs(job: Job, vm: Command, seconds: float) -> list[float]:
    repeating = replace(job, sources=[*job.sources, "src/Repeat.java"], args=["Repeat"])
    command = repeating.command(vm)
    with tempfile.TemporaryDirectory() as folder:
        start = time.monotonic_ns()  # the clock of System.nanoTime
        result = command(str(start + round(seconds * 1e9)), *job.arguments(), cwd=Path(folder))
    wait_for_compilers()
    return [(int(line) - start) / 1e9 for line in result.checked().stdout.split()]


def measure(job: Job, seconds: float, warmups: int) -> Curves:
    with tempfile.TemporaryDirectory() as cache:
        vm = pyjvm_command(Path(cache))
        cold, *_ = [ends_of_runs(job, vm, seconds) for _ in range(warmups)]
        warm = ends_of_runs(job, vm.with_options("-XX:-FinishCompilesAfterExit"), seconds)
    curves = ends_of_runs(job, hotspot_command(), seconds), cold, warm
    return dict(zip(COLORS, curves, strict=True))


def steps(ends: list[float]) -> Iterator[tuple[float, float]]:
    """When each stretch of runs ended, and its runs a second."""
    start, runs = 0.0, 0
    for end in ends:
        runs += 1
        if end - start >= STEP_SECONDS:
            yield end, runs / (end - start)
            start, runs = end, 0


def draw(axes: Axes, name: str, curves: Curves, seconds: float) -> None:
    for vm, ends in curves.items():
        edges, rates = zip(*steps(ends), strict=True)
        axes.stairs(rates, (0, *edges), baseline=None, label=vm, color=COLORS[vm], linewidth=1.6)
    axes.set(title=name, xlabel="seconds since start", xlim=(0, seconds), ylim=(0, None))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.3)


def plot(results: dict[str, Curves], seconds: float, output: Path) -> None:
    figure = Figure(figsize=(max(3.3 * len(results), 6), 3.4), layout="constrained")
    (row,) = figure.subplots(1, len(results), squeeze=False)
    for axes, (name, curves) in zip(row, results.items(), strict=True):
        draw(axes, name, curves, seconds)
    row[0].set_ylabel("jobs a second")
    legend = row[0].get_legend_handles_labels()
    figure.legend(*legend, loc="outside lower center", ncols=len(COLORS), frameon=False)
    with matplotlib.rc_context({"svg.fonttype": "none"}):  # as text, not as outlines
        figure.savefig(output)


@click.command(context_settings={"show_default": True})
@click.argument("names", nargs=-1, type=click.Choice(REPEATABLE))
@click.option("--seconds", default=5.0, help="How long each VM repeats the job.")
@click.option("--warmups", type=click.IntRange(1), default=3, help="Runs that fill the cache.")
@click.option("--output", type=Path, default=ROOT / "docs/warmup.svg", help="An SVG or PNG file.")
def main(names: tuple[str, ...], seconds: float, warmups: int, output: Path) -> None:
    """Repeat real jobs inside one VM, and plot how many end each second."""
    adopt_compilers()
    jobs = [job for job in APPS if job.name in (names or REPEATABLE)]
    for job in jobs:
        if not job.is_installed():
            raise click.ClickException(f"{job} {job.installation_hint()}")
    plot({job.name: measure(job, seconds, warmups) for job in jobs}, seconds, output)


if __name__ == "__main__":
    main()
