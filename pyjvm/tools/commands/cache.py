"""pyjvm-tool warm, compile and cache"""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import click
from rich.console import Console
from rich.filesize import decimal
from rich.table import Column, Table

from pyjvm._vm import trim_cache
from pyjvm.launcher.configuration import cache_directory
from pyjvm.launcher.flags import FLAGS, MB
from pyjvm.tools.cache import contents, filling, transfer

_EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_size_option = click.option(
    "--cache-size",
    default=int(FLAGS["CacheSize"][0]) // MB,
    show_default=True,
    type=click.IntRange(1, 1 << 30),
    metavar="MB",
    callback=lambda _context, _option, megabytes: megabytes * MB,
    help="The bound on the cache, as -XX:CacheSize is for a VM.",
)


@contextlib.contextmanager
def _the_cache() -> Iterator[Path]:
    try:
        yield Path(cache_directory())
    except (contents.CacheError, OSError) as error:
        raise click.ClickException(str(error)) from None


@click.command(context_settings={"allow_interspersed_args": False})
@click.argument("arguments", nargs=-1, required=True, metavar="-- ARGS...")
@_size_option
def warm(arguments: tuple[str, ...], cache_size: int) -> None:
    """Run `pyjvm ARGS` once, then compile all that was warm in it.

    The exit status is the program's.
    """
    with _the_cache() as folder:
        raise SystemExit(filling.run_and_compile(folder, cache_size, arguments))


@click.command("compile")
@click.argument("jars", nargs=-1, required=True, type=_EXISTING_FILE)
@click.option("-cp", "--class-path", default="", metavar="PATH", help="What the jars depend on.")
@_size_option
def compile_jars(jars: tuple[Path, ...], class_path: str, cache_size: int) -> None:
    """Verify and compile JARS without running any of their code.

    With no profile to go by, the code only stands in until a run has compiled better.
    `warm` gives faster code in less time.
    """
    with _the_cache() as folder:
        raise SystemExit(filling.compile_jars(folder, cache_size, jars, class_path))


@click.group()
def cache() -> None:
    """Look at, empty or move the cache in PYJVM_CACHE_DIR."""


@cache.command()
def info() -> None:
    """Say where the cache is, and what it holds."""
    numbers = (Column(title, justify="right") for title in ("Files", "Size"))
    table = Table("Part", *numbers, "Holds", box=None, pad_edge=False)
    with _the_cache() as folder:
        usages = {part: contents.usage(folder / part) for part in contents.PARTS}
        method_count = contents.compiled_method_count(folder)
    for part, (files, size) in usages.items():
        table.add_row(part, str(files), decimal(size), contents.PARTS[part])
    click.echo(click.format_filename(folder))
    Console().print(table)
    total = sum(size for _, size in usages.values())
    click.echo(f"{decimal(total)} in all, with {method_count} compiled methods")


@cache.command()
def clear() -> None:
    """Remove all that pyjvm has put into the cache. VMs that are running carry on."""
    with _the_cache() as folder:
        contents.clear(folder)
    click.echo(f"Cleared {click.format_filename(folder)}")


@cache.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def export(file: Path) -> None:
    """Write the cache to FILE, for `import` on another machine."""
    with _the_cache() as folder:
        count = transfer.export_cache(folder, file)
    click.echo(f"Wrote {count} files to {click.format_filename(file)}")


@cache.command("import")
@click.argument("file", type=_EXISTING_FILE)
@click.option("--public", is_flag=True, help="Let all users read it, as root does for an image.")
@_size_option
def import_file(file: Path, public: bool, cache_size: int) -> None:
    """Add an exported FILE to the cache. It holds machine code: trust it as you would a program."""
    with _the_cache() as folder:
        count = transfer.import_cache(folder, file, cache_size, public)
        trim_cache(folder, cache_size)
    click.echo(f"Added {count} files to {click.format_filename(folder)}")
