"""C headers for the structs and enums that Cython shares with stubs and compiled methods.

A .pxd block that opens with `cdef extern from "NAME.gen.h"` is the only definition of its
types: this turns it into that header. It holds structs, unions, enums and typedefs.
"""

import re
from collections.abc import Iterator

from builder.paths import PACKAGE

BLOCK = re.compile(r'^cdef extern from "(\w+\.gen\.h)".*:\n((?:(?: .*)?\n)+)', re.MULTILINE)
CIMPORT = re.compile(r"^from ([\w.]+) cimport", re.MULTILINE)
COMPOUND = re.compile(r"(?:ctypedef )?(struct|union|enum) ?(\w*):$")


def _declarations(block: str) -> Iterator[tuple[str, list[str]]]:
    """Yield each declaration's first line and the lines indented under it."""
    block = re.sub(r" *#.*| noexcept| nogil", "", block)
    block = re.sub(r"([(,])\n +", r"\1 ", re.sub(r",?\n +\)", ")", block))
    for head, body in re.findall(r"^    (\S.*)\n((?:(?:        .*)?\n)*)", block, re.MULTILINE):
        yield head, [line.strip() for line in body.splitlines() if line.strip()]


def header(block: str, includes: list[str]) -> str:
    """Translate the body of one extern block."""
    forward, definitions = [], []
    for head, members in _declarations(block):
        match compound.groups() if (compound := COMPOUND.match(head)) else None:
            case ("enum", name):
                values = ", ".join(members)
                forward.append(
                    f"typedef enum {{{values}}} {name};" if name else f"enum {{{values}}};"
                )
            case (kind, name):
                forward.append(f"typedef {kind} {name} {name};")
                fields = "".join(f"    {member};\n" for member in members)
                definitions.append(f"{kind} {name} {{\n{fields}}};")
            case None if head.startswith("ctypedef") and not head.startswith("ctypedef struct"):
                definitions.append(f"{head.removeprefix('c')};")
    lines = ["#pragma once", *(f'#include "{name}"' for name in includes), *forward, *definitions]
    return re.sub(r"\bbint\b", "int", "\n".join(lines)) + "\n"


def generate() -> dict[str, str]:
    """Return a header for each block. It includes those of the files that its own cimports."""
    sources = {
        ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): path.read_text()
        for path in PACKAGE.rglob("*.pxd")
    }
    blocks = {module: found for module, text in sources.items() if (found := BLOCK.search(text))}
    headers = {}
    for module, block in blocks.items():
        imported = [blocks[m][1] for m in CIMPORT.findall(sources[module]) if m in blocks]
        headers[block[1]] = header(block[2], ["types.h", *imported])
    return headers
