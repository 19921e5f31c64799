"""Names for addresses in the VM's own code, and in the libraries that it calls."""

import bisect
import functools
import re
from pathlib import Path

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

_CYTHON_PREFIX = "__pyx_f_"


@functools.cache
def _functions(path: str) -> list[tuple[int, int, str]]:
    """The start, end and symbol of each, in order."""
    try:
        with open(path, "rb") as file:
            elf = ELFFile(file)
            table = elf.get_section_by_name(".symtab") or elf.get_section_by_name(".dynsym")
            symbols = list(table.iter_symbols()) if isinstance(table, SymbolTableSection) else []
    except (OSError, ELFError):
        return []
    return sorted(
        (symbol["st_value"], symbol["st_value"] + symbol["st_size"], symbol.name)
        for symbol in symbols
        if symbol["st_info"]["type"] == "STT_FUNC"
    )


def source_name(symbol: str) -> str:
    """Without the packages that Cython puts before it, or the suffix of a clone of gcc's."""
    name = symbol.removeprefix(_CYTHON_PREFIX)
    while package := re.match(r"\d+", name):
        name = name[package.end() + int(package[0]) + len("_") :]
    return name.partition(".")[0]


def function_at(path: str, offset: int) -> str:
    """Where there is no symbol, the file's name has to do."""
    functions = _functions(path)
    index = bisect.bisect(functions, offset, key=lambda function: function[0])
    if index and offset < functions[index - 1][1]:
        return source_name(functions[index - 1][2])
    return Path(path).name
