"""Reads what a VM has written to -XX:JournalFile. tiering/journal.pyx gives the form of a line.

    event       time, method, tier, OSR bci or -1, what happened
    collection  start, end, is full, bytes before, bytes after
    sample      time, weight, time spent collecting, thread; the place: tier, method, file, offset;
                for each frame from the innermost: method, tier, bci, depth of inlining; is cut off
    unit        method, OSR bci or -1, deoptimisations, is retired, remarks
    counters    method, invocations, back edges
    constants   for each of a class: tag, first index, second index, value, text
    stubs       for each step of a method: address, machine code
    explained   method, bytecode, register code, request; it follows its constants and stubs
    failure     an exception and its causes
    end         time

Times are in nanoseconds from the start of the VM.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

_TYPE = re.compile(r"(\[*)(?:([ZBCSIJFD])|L([^;]*);)")
_PRIMITIVE_NAMES = ("boolean", "byte", "char", "short", "int", "long", "float", "double")
_PRIMITIVES = dict(zip("ZBCSIJFD", _PRIMITIVE_NAMES, strict=True))
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e]")


@dataclass(eq=False)
class Method:
    """Those of one name in several loaders are one. The counters are the VM's estimates."""

    owner: str
    name: str
    descriptor: str
    size: int
    invocations: int = 0
    back_edges: int = 0

    def __str__(self) -> str:
        return f"{self.owner}::{self.name}"

    @property
    def parameters(self) -> str:
        """Their types without packages, which is enough to tell overloads apart."""
        types = _TYPE.findall(self.descriptor.rpartition(")")[0])
        return ", ".join(
            (_PRIMITIVES.get(code) or name.rpartition("/")[2]) + "[]" * len(dimensions)
            for dimensions, code, name in types
        )


def printable(text: str) -> str:
    """With escapes for what would break a line or steer a terminal."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def bytes_of(field: str) -> bytes:
    """A field holds a character for each byte."""
    return field.encode("latin-1")


def text_of(field: str) -> str:
    """A field of modified UTF-8, made printable."""
    try:
        halves = bytes_of(field).replace(b"\xc0\x80", b"\0").decode(errors="surrogatepass")
    except UnicodeDecodeError:
        halves = bytes_of(field).decode(errors="replace")
    return printable(halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))


def groups(fields: Sequence[Any], size: int) -> Iterator[Sequence[Any]]:
    """Fields that repeat."""
    return (fields[start : start + size] for start in range(0, len(fields), size))


class Journal:
    """A reader must pass each field that is a method to `method`, in the order of the file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._by_address: dict[int, Method] = {}
        self._by_names: dict[tuple[str, ...], Method] = {}

    def method(self, field: int | list[Any]) -> Method:
        """The method that a field names."""
        if isinstance(field, int):
            return self._by_address[field]
        address, owner, name, descriptor, size = field
        owner = re.sub(r"\+(?=0x[0-9a-f]{16}$)", "/", text_of(owner).replace("/", "."))
        names = owner, text_of(name), text_of(descriptor)
        self._by_address[address] = self._by_names.setdefault(names, Method(*names, size))
        return self._by_address[address]

    def records(self) -> Iterator[tuple[str, list[Any]]]:
        """The kind and the fields of each but the counters, which go into the methods."""
        with self.path.open(encoding="ascii") as lines:
            # A VM that was killed leaves its last line unfinished.
            for kind, *fields in (json.loads(line) for line in lines if line.endswith("\n")):
                if kind != "counters":
                    yield kind, fields
                elif method := self._by_address.get(fields[0]):
                    method.invocations, method.back_edges = fields[1:]
