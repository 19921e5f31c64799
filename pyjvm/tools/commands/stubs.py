"""pyjvm-tool stubs"""

from pathlib import Path

import click

from pyjvm.tools.stubs import write_stubs
from pyjvm.tools.stubs.library import UnreadableError


@click.command()
@click.argument(
    "jars", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option(
    "-o",
    "--output",
    default="typings",
    show_default=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write to.",
)
@click.option(
    "-cp",
    "--class-path",
    default="",
    metavar="PATH",
    help="What the jars depend on. A class that is not found becomes Any.",
)
def stubs(jars: tuple[Path, ...], output: Path, class_path: str) -> None:
    """Write .pyi files for the public classes of JARS, and for the classes that they mention."""
    try:
        classes, packages = write_stubs(jars, class_path, output)
    except (UnreadableError, OSError) as error:
        raise click.ClickException(str(error)) from None
    click.echo(f"Wrote {classes} classes in {packages} packages to {output}")
