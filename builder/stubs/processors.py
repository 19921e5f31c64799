"""What stubs need of each processor: compiler flags, jumps and relocations."""

import functools
import re
import subprocess
from dataclasses import dataclass


@dataclass(frozen=True)
class Processor:
    """`patches` maps ELF relocation numbers to the PATCH_ names of template/patching.pxd."""

    flags: tuple[str, ...]
    jump: str  # the mnemonic
    branch: str  # a pattern for a conditional branch, up to its target, that can reach a hole
    inverses: dict[str, str]  # of those branches' mnemonics
    jump_size: int
    jump_relocation_offset: int
    is_call: re.Pattern[str]
    patches: dict[int, str]


@functools.cache
def predefined_macros(compiler: tuple[str, ...]) -> str:
    """Their definitions, which name the compiler and its processor."""
    return subprocess.check_output([*compiler, "-dM", "-E", "-xc", "-"], input="", text=True)


def _both_ways(pairs: str) -> dict[str, str]:
    one_way = dict(pair.split("/") for pair in pairs.split())
    return one_way | {second: first for first, second in one_way.items()}


PROCESSORS = {
    "x86_64": Processor(
        flags=("-mcmodel=small", "-fcf-protection=none"),
        jump="jmp",
        branch=r"j(?!mp)\w+\s+",
        inverses=_both_ways("je/jne jb/jnb ja/jbe jl/jge jg/jle js/jns jp/jnp"),
        jump_size=5,
        jump_relocation_offset=1,
        is_call=re.compile(r"callq?\s+HOLE_"),
        patches={1: "WORD64", 2: "RELATIVE32", 4: "RELATIVE32", 10: "WORD32", 11: "WORD32"},
    ),
    "aarch64": Processor(
        flags=("-mcmodel=tiny", "-mbranch-protection=none", "-mno-outline-atomics"),
        jump="b",
        # Not tbz and tbnz, which reach only 32 KB.
        branch=r"b\.?(?:eq|ne|cs|hs|cc|lo|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)\s+|cbn?z\s+\w+,\s*",
        inverses=_both_ways("beq/bne bcs/bcc bmi/bpl bhi/bls bge/blt bgt/ble cbz/cbnz"),
        jump_size=4,
        jump_relocation_offset=0,
        is_call=re.compile(r"bl\s+HOLE_"),
        patches={
            264: "MOVE0",
            266: "MOVE16",
            268: "MOVE32",
            269: "MOVE48",
            280: "BRANCH19",
            282: "JUMP26",
        },
    ),
}
