"""The sets of processor features that the files in pyjvm/routines are compiled for.

Such a file opens with `# targets: ...`, best first. Its public functions are compiled once for
each, with the target's name as a suffix, and a VM picks the first that its processor has.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from builder.paths import CC, PACKAGE
from builder.signatures import Signature, parse
from builder.stubs.processors import predefined_macros

PORTABLE = "portable"
# Routines count on it to turn arguments into constants.
FORCED_INLINING = "-DCYTHON_INLINE=inline __attribute__((always_inline))"
MODULE_SYMBOL = "__pyx_module_is_main_pyjvm__routines__"  # Cython defines one in each file
TARGETS_LINE = re.compile(r"# targets: (.*)")


@dataclass(frozen=True)
class Target:
    """Features of x86-64, as the compiler's -m options name them."""

    name: str
    features: tuple[str, ...]
    avx_level: int = 0  # the least value of -XX:UseAVX that allows it


_AES = ("ssse3", "sse4.1", "aes", "pclmul")
_AVX2 = ("avx2", "bmi", "bmi2", "fma")
_AVX512 = ("avx512f", "avx512bw", "avx512vbmi", "vaes", "vpclmulqdq")
TARGETS = {
    target.name: target
    for target in (
        Target("avx512", (*_AES, *_AVX2, *_AVX512), avx_level=3),
        Target("avx2", _AVX2, avx_level=2),
        Target("aes", _AES),
        Target("sha", ("ssse3", "sse4.1", "sha")),
        Target(PORTABLE, ()),
    )
}


@dataclass(frozen=True)
class RoutineFile:
    """A file of routines, with those of its targets that the compiler's processor can have."""

    name: str
    targets: list[Target]
    routines: list[Signature]

    @classmethod
    def read(cls, source: Path) -> "RoutineFile | None":
        """None for an ordinary file."""
        text = source.read_text()
        if not (line := TARGETS_LINE.match(text)):
            return None
        is_x86 = "__x86_64__ " in predefined_macros(tuple(CC))
        targets = [TARGETS[name] for name in line[1].split() if is_x86 or name == PORTABLE]
        return cls(source.stem, targets, parse(text))

    def options(self, target: Target) -> list[str]:
        """For the compiler."""
        symbols = [MODULE_SYMBOL + self.name, *(each.name for each in self.routines)]
        renames = (f"-D{symbol}={symbol}_{target.name}" for symbol in symbols)
        return [*(f"-m{feature}" for feature in target.features), *renames, FORCED_INLINING]


def routine_files() -> list[RoutineFile]:
    """All of them."""
    return [f for path in sorted(PACKAGE.glob("routines/*.pyx")) if (f := RoutineFile.read(path))]
