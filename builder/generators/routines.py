"""The table through which intrinsics call the routines, and the function that fills it in."""

from collections.abc import Iterator

from builder.targets import TARGETS, RoutineFile, Target, routine_files

# Where `cpuid` reports each feature: see pyjvm/routines/features.h.
FEATURE_WORDS = {
    "basic": ("ssse3", "sse4.1", "aes", "pclmul", "fma"),
    "extended": ("avx2", "bmi", "bmi2", "sha", "avx512f", "avx512bw"),
    "further": ("avx512vbmi", "vaes", "vpclmulqdq"),
}
CHOOSER = "const void *choose_routines(int avx_level)"


def _is_usable(target: Target) -> str:
    tests = [f"avx_level >= {target.avx_level}"] * bool(target.avx_level)
    for feature in target.features:
        word = next(word for word, features in FEATURE_WORDS.items() if feature in features)
        tests.append(f"features.{word} & bit_{feature.upper().replace('.', '_')}")
    return " && ".join(tests) or "1"


def _header(files: list[RoutineFile]) -> Iterator[str]:
    yield '#pragma once\n#include "model.gen.h"\ntypedef struct {'
    for file in files:
        yield from (f"    {each.prototype(f'(*{each.name})')}" for each in file.routines)
    yield f"}} Routines;\n{CHOOSER};\n"


def _chooser(files: list[RoutineFile]) -> Iterator[str]:
    yield '#include <stdlib.h>\n#include "routines.gen.h"\n#include "pyjvm/routines/features.h"'
    versions = [(each, t) for file in files for each in file.routines for t in file.targets]
    yield from (each.prototype(f"{each.name}_{target.name}") for each, target in versions)
    yield f"{CHOOSER} {{\n    Routines *routines = calloc(1, sizeof(Routines));"
    yield "    Features features = processor_features();"
    yield "    if (features.avx_level < avx_level) avx_level = features.avx_level;"
    for target in TARGETS.values():
        if any(target in file.targets for file in files):
            yield f"    int has_{target.name} = {_is_usable(target)};"
    for file in files:
        for name in (each.name for each in file.routines):
            choices = "".join(f"has_{t.name} ? {name}_{t.name} : " for t in file.targets)
            yield f"    routines->{name} = {choices}0;"
    yield "    return routines;\n}\n"


def generate() -> dict[str, str]:
    """Return the struct and the function."""
    files = routine_files()
    return {"routines.gen.h": "\n".join(_header(files)), "routines.c": "\n".join(_chooser(files))}
