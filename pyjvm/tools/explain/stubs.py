"""A listing of a method's stitched machine code."""

import platform
from collections.abc import Iterator, Sequence

import capstone

_PROCESSORS = {
    "x86_64": (capstone.CS_ARCH_X86, capstone.CS_MODE_64),
    "aarch64": (capstone.CS_ARCH_ARM64, capstone.CS_MODE_ARM),
}


def stub_lines(stubs: Sequence[tuple[int, bytes]], steps: Sequence[str]) -> Iterator[str]:
    """Each step's line, and under it the code of its stubs. Addresses count from the entry."""
    disassembler = capstone.Cs(*_PROCESSORS[platform.machine()])
    for (start, code), step in zip(stubs, steps, strict=False):
        yield step
        for address, _, mnemonic, operands in disassembler.disasm_lite(code, start - stubs[0][0]):
            yield f"{address:#15x}  {mnemonic} {operands}".rstrip()
