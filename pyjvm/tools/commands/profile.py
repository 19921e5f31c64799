"""pyjvm-tool profile"""

import math
import os
import shlex
from pathlib import Path

import click
from rich.console import Console

from pyjvm.tools.journal import printable
from pyjvm.tools.profile.model import read_profile
from pyjvm.tools.profile.page import page_text
from pyjvm.tools.profile.speedscope import speedscope_text
from pyjvm.tools.profile.summary import summary
from pyjvm.tools.running import NOTE_OPTIONS, journal_of

MICROS_PER_MILLI = 1000
_FILE = click.Path(dir_okay=False, writable=True, path_type=Path)


def _check_folder(_context: click.Context, _option: click.Parameter, path: Path | None) -> object:
    """The run may be long, so it must not start if its result cannot be kept."""
    if path and not path.exists() and not os.access(f"{path.parent}/", os.W_OK):
        raise click.BadParameter(f"{path.parent} is not a folder that can be written to.")
    return path


def _write(path: Path, text: str) -> None:
    try:
        path.write_text(text, encoding="utf-8", errors="replace")
    except OSError as error:
        raise click.ClickException(f"cannot write {path}: {error.strerror}") from None
    click.echo(f"Wrote {click.format_filename(path)}", err=True)


@click.command(context_settings={"allow_interspersed_args": False})
@click.argument("arguments", nargs=-1, required=True, metavar="-- ARGS...")
@click.option(
    "-o",
    "--output",
    default="profile.html",
    show_default=True,
    type=_FILE,
    callback=_check_folder,
    help="The page to write.",
)
@click.option(
    "--speedscope",
    type=_FILE,
    callback=_check_folder,
    help="Also write the samples to this file, in speedscope's format.",
)
@click.option(
    "--interval",
    default=1.0,
    show_default=True,
    type=click.FloatRange(0.1, 1000),
    metavar="MS",
    help="The milliseconds between samples.",
)
@click.option(
    "--rows", default=12, show_default=True, type=click.IntRange(0), help="Methods in the table."
)
@click.option(
    "--code/--no-code",
    default=True,
    help="Whether the page has the compiler's decisions and C. Code that is compiled with them is "
    "cached apart, so only --no-code uses what ordinary runs have compiled.",
)
def profile(
    arguments: tuple[str, ...],
    output: Path,
    speedscope: Path | None,
    interval: float,
    rows: int,
    code: bool,
) -> None:
    """Run `pyjvm ARGS`, sample it, and write one HTML page about the run.

    A short table goes to standard error. The exit status is the program's, and Ctrl-C ends the
    program but still gives the page.
    """
    if math.isnan(interval):  # click lets NaN through any range
        raise click.BadParameter("it is not a number.", param_hint="--interval")
    options = [f"-XX:ProfileInterval={round(interval * MICROS_PER_MILLI)}", *NOTE_OPTIONS * code]
    with journal_of([*options, *arguments]) as (status, journal):
        if not journal:
            raise click.ClickException("the VM did not start, so there is no profile")
        result = read_profile(journal, printable(shlex.join(["pyjvm", *arguments])))
    Console(stderr=True).print(summary(result, rows))
    _write(output, page_text(result, has_notes=code))
    if speedscope:
        _write(speedscope, speedscope_text(result))
    raise SystemExit(status)
