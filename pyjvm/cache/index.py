"""The entries of all the methods in a folder of code, in one file that cache/index.pyx maps.

It is a hash table followed by the entries. A writer, under the folder's lock, appends an entry and
then points a slot at it. The file never shrinks, since running VMs have it mapped: when the table
fills up, or half the entries are old ones, a new file takes its place.
"""

import contextlib
import fcntl
import os
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pyjvm._vm import extend_key
from pyjvm.cache.store import is_trusted, replacing

_TABLE = struct.Struct("<IIQ")  # capacity, count, and the size that the file was made with
_SLOT = struct.Struct("<QII")  # key, position in words, size of the data
_CHECKSUM = struct.Struct("<Q")
_STAMP = struct.Struct("<QQ")
WORD = 8
LEAST_CAPACITY = 1024
TOLERATED_WASTE = 4 << 20


class Entry(NamedTuple):
    """What the index holds under a key."""

    written: int = 0  # nanoseconds since the epoch
    module: int = 0  # the entry goes some time after this does; 0 if it needs none
    data: bytes = b""


def module_file(folder: Path, module: int) -> Path:
    """Where that module is kept."""
    return folder / f"jit_{module:016x}.so"


def _encode(key: int, entry: Entry) -> bytes:
    checked = _STAMP.pack(entry.written, entry.module) + entry.data
    return _CHECKSUM.pack(extend_key(key, checked)) + checked + bytes(-len(checked) % WORD)


class Index:
    """An open index. One that is missing or damaged is empty."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.descriptor = folder, -1
        self._open()

    def _open(self) -> None:
        self.close()
        self.capacity = self.count = self.packed_size = 0
        with contextlib.suppress(OSError, struct.error):
            file = self.folder / "index"
            self.descriptor = os.open(file, os.O_RDWR if os.access(file, os.W_OK) else os.O_RDONLY)
            table = _TABLE.unpack(os.pread(self.descriptor, _TABLE.size, 0))
            is_whole = table[0].bit_count() == 1 and self._place(table[0]) <= self._size()
            if is_whole and is_trusted(file):
                self.capacity, self.count, self.packed_size = table

    def close(self) -> None:
        """It may be closed again."""
        if self.descriptor >= 0:
            os.close(self.descriptor)
            self.descriptor = -1

    def _size(self) -> int:
        return os.fstat(self.descriptor).st_size

    @staticmethod
    def _place(slot: int) -> int:
        return _TABLE.size + slot * _SLOT.size

    def _find(self, key: int) -> tuple[int, int, int]:
        """The place of the key's slot, or of a free one, or 0; and what that slot points at."""
        for distance in range(self.capacity):
            place = self._place((key + distance) % self.capacity)
            found, position, size = _SLOT.unpack(os.pread(self.descriptor, _SLOT.size, place))
            if found in (key, 0):
                return place, position * WORD if found else 0, size
        return 0, 0, 0

    def get(self, key: int) -> Entry:
        """Its fields are zero if it is missing or damaged."""
        _, offset, size = self._find(key)
        length = _CHECKSUM.size + _STAMP.size + size
        if not offset or offset + length > self._size():
            return Entry()
        checked = os.pread(self.descriptor, length - _CHECKSUM.size, offset + _CHECKSUM.size)
        if os.pread(self.descriptor, WORD, offset) != _CHECKSUM.pack(extend_key(key, checked)):
            return Entry()
        written, module = _STAMP.unpack_from(checked)
        return Entry(written, module, checked[_STAMP.size :])

    def entries(self) -> dict[int, Entry]:
        """All that are intact and still have their module, oldest first."""
        size = self.capacity * _SLOT.size
        table = os.pread(self.descriptor, size, _TABLE.size) if size else b""
        slots = sorted((position, key) for key, position, _ in _SLOT.iter_unpack(table) if key)
        entries = {key: entry for _, key in slots if (entry := self.get(key)).written}
        modules = {entry.module for entry in entries.values()} - {0}
        lost = {module for module in modules if not module_file(self.folder, module).exists()}
        return {key: entry for key, entry in entries.items() if entry.module not in lost}

    def put(self, key: int, entry: Entry) -> None:
        """Only inside `changing`."""
        place, old_offset, _ = self._find(key)
        is_full = not place or 2 * self.count >= self.capacity
        if is_full or self._size() > 2 * self.packed_size + TOLERATED_WASTE:
            self.replace(self.entries() | {key: entry})
            return
        position = -(-self._size() // WORD)
        self.count += not old_offset
        os.pwrite(self.descriptor, _encode(key, entry), position * WORD)
        os.pwrite(self.descriptor, _SLOT.pack(key, position, len(entry.data)), place)
        os.pwrite(self.descriptor, _TABLE.pack(self.capacity, self.count, self.packed_size), 0)

    def replace(self, entries: dict[int, Entry]) -> None:
        """Make a new file with just these. Only inside `changing`."""
        capacity = max(LEAST_CAPACITY, 1 << (3 * len(entries)).bit_length())
        slots, end = [b""] * capacity, self._place(capacity)
        with replacing(self.folder / "index") as stream:
            stream.seek(end)
            for key, entry in entries.items():
                slot = key % capacity
                while slots[slot]:
                    slot = (slot + 1) % capacity
                slots[slot] = _SLOT.pack(key, end // WORD, len(entry.data))
                end += stream.write(_encode(key, entry))
            stream.seek(0)
            stream.write(_TABLE.pack(capacity, len(entries), end))
            stream.writelines(slot or bytes(_SLOT.size) for slot in slots)
        self._open()


def reading(folder: Path) -> contextlib.closing[Index]:
    """The folder's index, for a `with` statement."""
    return contextlib.closing(Index(folder))


@contextlib.contextmanager
def changing(folder: Path) -> Iterator[Index]:
    """The folder's index, once no other thread or process is changing it."""
    lock = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with reading(folder) as index:
            yield index
    finally:
        fcntl.flock(lock, fcntl.LOCK_UN)  # a child that is starting has the descriptor too
        os.close(lock)
