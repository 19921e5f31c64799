"""Compiles the stubs to assembly, tidies their jumps, and reads their code and holes."""

import re
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from elftools.elf.elffile import ELFFile
from elftools.elf.relocation import RelocationSection
from elftools.elf.sections import SymbolTableSection

from builder.stubs.processors import PROCESSORS, Processor, predefined_macros

# CFLAGS are never inherited: a stub must be bare code that can be copied anywhere.
FLAGS = [
    *["-O2", "-fno-pic", "-fno-pie", "-fomit-frame-pointer", "-fno-stack-protector", "-fwrapv"],
    *["-ffunction-sections", "-fno-asynchronous-unwind-tables", "-fno-unwind-tables"],
    *["-fno-jump-tables", "-fno-strict-aliasing", "-ffp-contract=off", "-fno-math-errno"],
    *["-fno-tree-vectorize", "-fno-stack-clash-protection"],
]
GCC_FLAGS = [
    *["-fno-reorder-blocks-and-partition", "-fno-ipa-icf", "-fno-tree-tail-merge"],
    *[f"-fno-align-{what}" for what in ("functions", "jumps", "labels", "loops")],
]
CLANG_FLAGS = ["-fno-addrsig", "-fno-slp-vectorize"]
SECTION_PREFIX = ".text.stub_"


@dataclass(frozen=True)
class Hole:
    """A place in a stub's code that the stitcher fills in."""

    offset: int
    name: str
    patch: str
    addend: int


@dataclass(frozen=True)
class Stub:
    """Its final jump to the next stub, if it had one, is cut off."""

    code: bytes
    holes: tuple[Hole, ...]


def shorten_jumps(assembly: str, processor: Processor) -> str:
    """Send branches straight to the holes that they reach through a lone jump.

    Compilers seldom make conditional tail calls. Afterwards a stub's jump to the next one is
    usually its last instruction.
    """
    assembly = re.sub(r"(?m)^\s*(#|//|\.p2align).*\n", "", assembly)
    lone_jump = re.compile(rf"(?m)^(\.L\w+):.*\n\t{processor.jump}\t(HOLE_\w+).*\n")
    holes = dict(lone_jump.findall(assembly))

    def redirect(branch: re.Match[str]) -> str:
        return f"{branch[1]}{holes.get(branch[2], branch[2])}"

    assembly = re.sub(
        rf"(?m)^(\t(?:{processor.branch}|{processor.jump}\t))(\.L\w+)", redirect, assembly
    )

    def invert(skip: re.Match[str]) -> str:
        mnemonic, register, label, hole = skip.groups()
        inverse = processor.inverses.get(mnemonic)
        return f"\t{inverse}\t{register}{hole}\n{label}:\n" if inverse else skip[0]

    skipped_jump = rf"(?m)^\t(\w+)\t((?:\w+, )?)(\.L\w+)\n\t{processor.jump}\t(HOLE_\w+)\n\3:\n"
    assembly = re.sub(skipped_jump, invert, _without_dead_code(assembly, processor))
    return _without_dead_code(assembly, processor)


def _without_dead_code(assembly: str, processor: Processor) -> str:
    used = set(re.findall(r"[\s,](\.L\w+)\b(?!:)", assembly))
    assembly = re.sub(r"(?m)^(\.L\w+):.*\n", lambda label: label[0] * (label[1] in used), assembly)
    jump = rf"\t{processor.jump}\t.*\n"
    return re.sub(rf"(?m)^({jump}|\tret.*\n)(?:{jump})+", r"\1", assembly)


def _trimmed(code: bytes, holes: list[Hole], processor: Processor) -> Stub:
    end = len(code) - processor.jump_size
    last = max(holes, key=lambda hole: hole.offset, default=None)
    if last and last.name == "NEXT" and last.offset == end + processor.jump_relocation_offset:
        return Stub(code[:end], tuple(hole for hole in holes if hole is not last))
    return Stub(code, tuple(holes))


def read_stubs(object_file: Path, processor: Processor) -> dict[str, Stub]:
    """Return each stub by name. A reference to anything but a hole is an error."""
    with object_file.open("rb") as stream:
        sections = list(ELFFile(stream).iter_sections())
        table = next(section for section in sections if isinstance(section, SymbolTableSection))
        symbols = [symbol.name for symbol in table.iter_symbols()]
        relocations = {s["sh_info"]: s for s in sections if isinstance(s, RelocationSection)}
        stubs = {}
        for index, section in enumerate(sections):
            if not section.name.startswith(SECTION_PREFIX):
                continue
            name, holes = section.name.removeprefix(SECTION_PREFIX), []
            for entry in relocations[index].iter_relocations() if index in relocations else ():
                symbol, kind = symbols[entry["r_info_sym"]], entry["r_info_type"]
                if not symbol.startswith("HOLE_") or kind not in processor.patches:
                    raise ValueError(f"the stub {name} refers to {symbol!r} (relocation {kind})")
                patch = processor.patches[kind]
                holes.append(Hole(entry["r_offset"], symbol[5:], patch, entry["r_addend"]))
            stubs[name] = _trimmed(section.data(), holes, processor)
        return stubs


def compile_stubs(
    source: str, compiler: Sequence[str], includes: Sequence[Path]
) -> dict[str, Stub]:
    """Compile for whichever processor the compiler targets."""
    macros = predefined_macros(tuple(compiler))
    processor = next((p for name, p in PROCESSORS.items() if f"__{name}__ " in macros), None)
    if processor is None:
        raise ValueError(f"pyjvm runs on these processors only: {', '.join(PROCESSORS)}")
    flags = [*FLAGS, *(CLANG_FLAGS if "__clang__" in macros else GCC_FLAGS), *processor.flags]
    command = [
        *compiler,
        *flags,
        *(f"-I{folder}" for folder in includes),
        "-S",
        "-xc",
        "-",
        "-o",
        "-",
    ]
    assembly = subprocess.check_output(command, input=source, text=True)
    if processor.is_call.search(assembly):
        raise ValueError("the C compiler did not turn a stub's last call into a jump")
    with tempfile.TemporaryDirectory() as folder:
        target = Path(folder, "stubs.o")
        assemble = [*compiler, "-c", "-xassembler", "-", "-o", str(target)]
        subprocess.run(assemble, input=shorten_jumps(assembly, processor), text=True, check=True)
        return read_stubs(target, processor)
