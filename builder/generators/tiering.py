"""The compiler's protocol for Cython, and the key that keeps each build's cached code apart."""

import hashlib
import re

from builder.paths import PACKAGE
from pyjvm.tiering import protocol

ENUMS = [
    *[protocol.Probe, protocol.Breadth, protocol.Check],
    *[protocol.FieldTrait, protocol.Outcome, protocol.Limit],
]
# All that decides what compiled code looks like, or what it finds at run time.
KEYED_SOURCES = [
    *["jit/**/*.py", "opcodes/*.py", "include/*.h", "tiering/*.p*", "interpreter/*.p*"],
    *["runtime/model.pxd", "heap/layout.pxd", "system/*.pxd"],
]


def _build_key() -> str:
    files = sorted(file for pattern in KEYED_SOURCES for file in PACKAGE.glob(pattern))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]


def generate() -> dict[str, str]:
    """Return the protocol's header and declarations, and the key."""
    constants = {
        "_".join([*re.findall("[A-Z][a-z]+", enum.__name__), name]).upper(): member.value
        for enum in ENUMS
        for name, member in enum.__members__.items()
    }
    header = ['#pragma once\n#include "types.h"\nextern const u64 BUILD_KEY;']
    header += [f"enum {{{name} = {value}}};" for name, value in constants.items()]
    declarations = [
        "from pyjvm.system.types cimport u16, u32, u64",
        'cdef extern from "tiering_protocol.h" nogil:\n    const u64 BUILD_KEY\n    enum:',
        *(f"        {name}" for name in constants),
    ]
    for name, fields in protocol.RECORDS.items():
        header.append(f"typedef struct {{ {fields.replace(',', ';')}; }} {name};")
        declarations.append(f"    ctypedef struct {name}:")
        declarations += [f"        {field.strip()}" for field in fields.split(",")]
    return {
        "tiering_protocol.h": "\n".join([*header, ""]),
        "tiering_protocol.pxd": "\n".join([*declarations, ""]),
        "build_key.c": f'#include "types.h"\nconst u64 BUILD_KEY = 0x{_build_key()};\n',
    }
