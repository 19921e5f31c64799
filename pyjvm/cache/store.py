"""Writes the store's files, for cache/store.pyx to read.

A file ends with a checksum of its name and contents, and appears whole or not at all.
"""

import os
import threading
from pathlib import Path

CHECKSUM_MODULUS = 2**64 - 59
CHECKSUM_SIZE = 8


def _checksum(name: str, contents: bytes) -> bytes:
    remainder = int.from_bytes(name.encode() + contents, "big") % CHECKSUM_MODULUS
    return remainder.to_bytes(CHECKSUM_SIZE, "little")


class Store:
    """One folder of sealed files."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.changing = threading.Lock()  # for threads that read a file in order to replace it

    def read(self, name: str) -> bytes:
        """The contents; empty if the file is missing or damaged."""
        try:
            sealed = (self.folder / name).read_bytes()
        except OSError:
            return b""
        contents = sealed[:-CHECKSUM_SIZE]
        return contents if sealed[-CHECKSUM_SIZE:] == _checksum(name, contents) else b""

    def write(self, name: str, contents: bytes) -> None:
        """Replace the file. One that a process has mapped is never changed."""
        partial = self.folder / f"{name}.{os.getpid()}.partial"
        try:
            partial.write_bytes(contents + _checksum(name, contents))
            partial.replace(self.folder / name)
        finally:
            partial.unlink(missing_ok=True)

    def trim(self, limit: int) -> None:
        """Remove the files that were read longest ago, until at most `limit` bytes are left."""
        files = sorted(((path.stat(), path) for path in self.folder.iterdir()), key=_last_use)
        total = sum(status.st_size for status, _ in files)
        for status, path in files:
            if total <= limit:
                return
            path.unlink(missing_ok=True)
            total -= status.st_size


def _last_use(file: tuple[os.stat_result, Path]) -> float:
    return max(file[0].st_atime, file[0].st_mtime)
