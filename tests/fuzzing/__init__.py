"""A coverage-guided fuzzer for the parser, the verifier and the translation to register code."""

import hashlib
import subprocess
from pathlib import Path

from builder.extension import CFLAGS, c_files
from builder.paths import GENERATED, INCLUDE, PACKAGE
from tests.classfiles import malformed, unsafe
from tests.support.folders import STORE, exclusive
from tests.support.javac import compile_missing
from tests.support.programs import find_programs

WORK = STORE / "fuzzing"
LARGEST_INPUT = 8192
TESTED = [
    *sorted((PACKAGE / "classfile").rglob("*.pyx")),
    *(PACKAGE / f"interpreter/{name}.pyx" for name in ("register_code", "blocks", "step_writer")),
    PACKAGE / "interpreter/lock_pairing.pyx",
]
SUPPORTING = [
    Path(__file__).with_name("target.pyx"),
    *(PACKAGE / f"system/{name}.pyx" for name in ("buffer", "containers", "memory")),
    *(PACKAGE / f"system/{name}.pyx" for name in ("address_space", "locks")),
    PACKAGE / "cache/digest.pyx",
    GENERATED / "operation_table.c",
]
FLAGS = [
    *["-O1", "-w", "-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all"],
    "-fno-sanitize-coverage=stack-depth",  # it varies from run to run
    # The files also have functions that need the rest of the VM.
    *["-ffunction-sections", "-fdata-sections", "-fsanitize-address-globals-dead-stripping"],
    "-Wl,--gc-sections",
]


def build_fuzzer() -> Path:
    """The program, which takes libFuzzer's options. It is kept until its C changes."""
    files = c_files([*TESTED, *SUPPORTING])
    inputs = [*files, *sorted(INCLUDE.glob("*.h")), *sorted(GENERATED.glob("*.h"))]
    key = hashlib.sha256(repr([FLAGS, *map(Path.read_text, inputs)]).encode()).hexdigest()
    program = WORK / f"fuzzer-{key[:16]}"
    with exclusive(WORK):
        if not program.exists():
            subprocess.run(["clang", *CFLAGS, *FLAGS, *files, "-o", program], check=True)
    return program


def write_seeds(folder: Path) -> list[Path]:
    """The odd class files of the tests, and what javac makes of the programs about the language."""
    seeds = [case.to_bytes() for case in [*malformed.CASES, *unsafe.CASES]]
    compilations = [program.compilation for program in find_programs("core")]
    compile_missing(compilations)
    for compilation in compilations:
        seeds += map(Path.read_bytes, sorted(compilation.classes().rglob("*.class")))
    files = {folder / str(number): seed for number, seed in enumerate(dict.fromkeys(seeds))}
    folder.mkdir(exist_ok=True)
    for file, seed in files.items():
        file.write_bytes(seed)
    return list(files)
