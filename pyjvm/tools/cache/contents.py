"""What is in a cache's folder."""

import contextlib
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pyjvm.cache.index import reading

# As in cache/eviction.pyx. Whatever else is in the folder is somebody else's.
PARTS = {
    "boot": "boot snapshots",
    "classes": "parsed and verified classes",
    "code": "compiled methods",
    "libraries": "copies of the JDK's libraries",
    "spool": "requests that wait for the compiler",
}


class CacheError(Exception):
    """What stands in the way, for the user to read."""


class Usage(NamedTuple):
    """Of one part."""

    files: int
    size: int


def _sizes(folder: Path) -> Iterator[int]:
    for file in folder.rglob("*"):
        with contextlib.suppress(FileNotFoundError):
            if file.is_file() and file.name != "lock":
                yield file.stat().st_size


def usage(folder: Path) -> Usage:
    """Other processes may be changing it."""
    sizes = list(_sizes(folder))
    return Usage(len(sizes), sum(sizes))


def compiled_method_count(cache: Path) -> int:
    """One that is there for several builds or sets of options counts for each."""
    count = 0
    for file in cache.glob("code/*/index"):
        with reading(file.parent) as index:
            count += sum(bool(entry.module) for entry in index.entries().values())
    return count


def clear(cache: Path) -> None:
    """A finisher that is at work ends when it finds its folders gone."""
    for part in PARTS:
        shutil.rmtree(cache / part, ignore_errors=True)
        with contextlib.suppress(FileNotFoundError):
            shutil.rmtree(cache / part)  # now errors count, which were races before
