"""The cache's sealed files, as cache/store.pyx has them.

A sealed file ends with a checksum of its name and contents, and appears whole or not at all.
"""

import contextlib
import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from pyjvm._vm import extend_key

SEAL_SIZE = 8
PRIVATE_FOLDER, PRIVATE_FILE = 0o700, 0o600


def is_trusted(path: Path) -> bool:
    """Whether it belongs to this user or to root, and nobody else can write to it."""
    status = path.stat()
    return status.st_uid in (0, os.geteuid()) and not status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)


def make_private_folder(folder: Path) -> None:
    """With those that it is in, if they are missing."""
    if not folder.is_dir():
        make_private_folder(folder.parent)
        folder.mkdir(PRIVATE_FOLDER, exist_ok=True)


def open_private(path: str | Path, flags: int) -> int:
    """An opener for `open`."""
    return os.open(path, flags, PRIVATE_FILE)


@contextlib.contextmanager
def replacing(file: Path) -> Iterator[BinaryIO]:
    """Write a file under another name first. One that a process has mapped is never changed."""
    partial = file.with_name(f"{file.name}.{os.getpid()}.partial")
    try:
        with open(partial, "wb", opener=open_private) as stream:
            yield stream
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)


def _seal(name: str, contents: bytes) -> bytes:
    return extend_key(extend_key(0, os.fsencode(name)), contents).to_bytes(SEAL_SIZE, "little")


def read_sealed(file: Path) -> bytes:
    """The contents; empty if the file is missing or damaged."""
    try:
        with file.open("rb") as stream:
            contents = stream.read(max(os.fstat(stream.fileno()).st_size - SEAL_SIZE, 0))
            return contents if stream.read() == _seal(file.name, contents) else b""
    except OSError:
        return b""


def write_sealed(file: Path, contents: bytes) -> None:
    """Replace the file."""
    with replacing(file) as stream:
        stream.writelines([contents, _seal(file.name, contents)])
