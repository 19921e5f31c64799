"""Rules about the code as a whole: layers depend one way, and the VM never calls Python."""

import re

from elftools.elf.elffile import ELFFile

from builder.extension import OBJECTS, is_python_module
from builder.paths import PACKAGE, ROOT

LAYERS = [
    *["system", "opcodes", "cache", "classfile", "heap", "runtime", "routines"],
    *["interpreter", "template", "tiering", "jit", "jdk", "launcher", "bridge", "compat", "tools"],
]
IMPORT = re.compile(r"^\s*(?:from|c?import) +pyjvm(?:\.| +c?import +)(\w+)", re.MULTILINE)
RELATIVE_IMPORT = re.compile(r"^\s*from +\.", re.MULTILINE)
PYTHON_API = re.compile(r"_?Py[A-Z_]")
LINKED_MODULES = [
    ".".join(source.relative_to(ROOT).with_suffix("").parts)
    for source in PACKAGE.rglob("*.pyx")
    if not is_python_module(source)
]


def sources():
    """Each file that belongs to a layer, with that layer."""
    for file in sorted(PACKAGE.glob("*/**/*")):
        if file.suffix in {".py", ".pyx", ".pxd"}:
            yield file, file.relative_to(PACKAGE).parts[0]


def undefined_symbols(object_file):
    with object_file.open("rb") as stream:
        symbols = ELFFile(stream).get_section_by_name(".symtab").iter_symbols()
        return [symbol.name for symbol in symbols if symbol["st_shndx"] == "SHN_UNDEF"]


def test_every_folder_is_a_known_layer():
    assert {layer for _, layer in sources()} == set(LAYERS)


def test_layers_import_only_from_earlier_ones():
    upward = [
        f"{file.relative_to(ROOT)} imports {imported}"
        for file, layer in sources()
        for imported in IMPORT.findall(file.read_text())
        if imported in LAYERS[LAYERS.index(layer) + 1 :]
    ]
    assert upward == []


def test_imports_are_absolute_so_that_their_layer_shows():
    assert [file for file, _ in sources() if RELATIVE_IMPORT.search(file.read_text())] == []


def test_only_the_boundary_uses_the_python_api():
    """A missing `noexcept`, an `assert` or a Python object would make a function take the GIL."""
    used = {
        module: list(filter(PYTHON_API.match, undefined_symbols(OBJECTS / f"{module}.o")))
        for module in LINKED_MODULES
    }
    assert used
    assert {module: symbols for module, symbols in used.items() if symbols} == {}
