"""pyjvm-tool doctor"""

import platform

import click
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from pyjvm import __version__
from pyjvm.tools.checkup import State, check_up

STYLES = {State.OK: "green", State.OFF: "dim", State.WARNING: "yellow", State.FAILED: "bold red"}


@click.command()
@click.argument("options", nargs=-1, metavar="[-- OPTIONS...]")
def doctor(options: tuple[str, ...]) -> None:
    """Say which class library, compiler, tiers and cache pyjvm would use, and try each.

    OPTIONS are pyjvm's, such as --java-home. The exit status is 1 if pyjvm cannot run at all.
    """
    console = Console()
    with console.status("Trying each tier"):
        findings = list(check_up(list(options)))
    columns = Column(no_wrap=True), Column(no_wrap=True), Column(overflow="fold")
    table = Table.grid(*columns, padding=(0, 2))
    for part, state, text, advice in findings:
        table.add_row(Text(part, "bold"), Text(state, STYLES[state]), Text(text))
        if advice:
            table.add_row("", "", Text(advice, "italic"))
    python = f"{platform.python_implementation()} {platform.python_version()}"
    console.print(Text(f"pyjvm {__version__}, on {python} and {platform.platform()}\n"), table)
    raise SystemExit(int(any(finding.state is State.FAILED for finding in findings)))
