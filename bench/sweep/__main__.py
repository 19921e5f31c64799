"""`python -m bench.sweep`: see bench/README.md."""

import os
import shlex
from pathlib import Path

import click

from bench.compilers import adopt_compilers, wait_for_compilers
from bench.sweep.measuring import Group, find_groups
from bench.sweep.report import Row, report
from tests.support.folders import STORE
from tests.support.vms import Command, hotspot_command, pyjvm_command

WARMING_SHARE = 1 / 3  # of the time of a measuring run: enough to find what is hot


def compare(group: Group, names: list[str], vm: Command, warmups: int, seconds: float) -> list[Row]:
    for _ in range(warmups):
        group.measure(vm, names, seconds * WARMING_SHARE)
        wait_for_compilers()
    ours = group.measure(vm.with_options("-XX:-FinishCompilesAfterExit"), names, seconds)
    wait_for_compilers()
    theirs = group.measure(hotspot_command(), names, seconds)
    return [Row(name, ours[name], theirs[name]) for name in names]


@click.command(context_settings={"show_default": True})
@click.argument("patterns", nargs=-1)
@click.option("--warmups", default=2, help="Runs of each group that only fill pyjvm's cache.")
@click.option("--seconds", default=0.05, help="How long each size of each row is timed.")
@click.option("--options", default="", help="Options for pyjvm.")
@click.option(
    "--cache", type=Path, envvar="PYJVM_CACHE_DIR", default=STORE / "sweep", help="pyjvm's cache."
)
def main(patterns: tuple[str], warmups: int, seconds: float, options: str, cache: Path) -> None:
    """Time rows beside HotSpot. PATTERNS are globs for GROUP or GROUP/ROW; by default, all."""
    adopt_compilers()
    os.environ["PYJVM_FINISH_COMPILES"] = "eager"  # nothing is timed until it has finished
    vm = pyjvm_command(cache).with_options(*shlex.split(options))
    rows = []
    for group in find_groups():
        if names := group.rows(patterns or ("*",)):
            click.echo(f"{group.name}...", err=True)
            rows += compare(group, names, vm, warmups, seconds)
    if not rows:
        raise click.UsageError(f"no row matches {' '.join(patterns)}")
    click.echo("\n".join(report(rows)))
    if wrong := [row.name for row in rows if not row.agrees]:
        raise click.ClickException(f"the checksum is not HotSpot's: {', '.join(wrong)}")


if __name__ == "__main__":
    main()
