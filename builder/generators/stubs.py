"""The compiled stubs, as the C tables that template/patching.pxd declares."""

import hashlib
from collections.abc import Iterator

from builder.paths import CC, GENERATED, INCLUDE, ROOT
from builder.stubs.extraction import Stub, compile_stubs
from builder.stubs.source import stub_source
from pyjvm.opcodes.variants import variant_table

FILE_NAME = "stub_table.c"
HEADERS = ["operations.h", "routines.gen.h", "model.gen.h", "layout.gen.h"]
# These come first, in the order of the STUB_ names in patching.pxd.
SUPPORT = ["cold", "slow", "jump", "indirect", "barrier", "result", "no_result"]


def _tables(stubs: dict[str, Stub]) -> Iterator[str]:
    rows, code = {}, bytearray()
    holes: list[str] = []
    for name, stub in stubs.items():
        uses = " | ".join(f"1 << HOLE_{hole.name}" for hole in stub.holes) or "0"
        rows[name] = f"{{{len(code)}, {len(holes)}, {len(stub.code)}, {len(stub.holes)}, {uses}}},"
        code += stub.code
        holes += [
            f"{{{h.offset}, HOLE_{h.name}, PATCH_{h.patch}, {h.addend}}}," for h in stub.holes
        ]
    yield '#include "patching.gen.h"'
    yield f"const u8 STUB_CODE[] = {{{','.join(map(str, code))}}};"
    yield from ("const StubHole STUB_HOLES[] = {", *holes, "};", "const StubInfo STUBS[] = {")
    yield from (rows[name] for name in [*SUPPORT, *(variant.name for variant in variant_table())])
    yield "};\n"


def generate() -> dict[str, str]:
    """Compile the stubs, unless the last result was made from the same inputs."""
    source = stub_source()
    inputs = [
        *sorted([*INCLUDE.glob("*.h"), *ROOT.glob("builder/stubs/*.py")]),
        *(GENERATED / name for name in HEADERS),
    ]
    digest = hashlib.sha256(repr([CC, source, *(path.read_text() for path in inputs)]).encode())
    stamp, last = f"/* {digest.hexdigest()} */", GENERATED / FILE_NAME
    if last.exists() and (text := last.read_text()).startswith(stamp):
        return {FILE_NAME: text}
    stubs = compile_stubs(source, CC, [INCLUDE, GENERATED])
    return {FILE_NAME: "\n".join([stamp, *_tables(stubs)])}
