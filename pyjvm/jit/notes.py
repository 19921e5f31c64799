"""The compiler's work on a unit, as text for people: printed, dumped, or kept for pyjvm-tool."""

import base64
import json
import os
import re
import textwrap
import zlib
from pathlib import Path
from typing import NamedTuple

from pyjvm.jit.emitter import Function, emit_module
from pyjvm.jit.ir import Graph
from pyjvm.jit.ir_text import format_graph
from pyjvm.jit.request import ROOT, Facts
from pyjvm.jit.symbols import symbol_name
from pyjvm.tiering.protocol import Probe

DECLARATIONS_IN_LINE = 8
_DECLARATIONS = re.compile(r"(?:^[\w *]+ v\d+;\n)+", re.MULTILINE)
_BODY = re.compile(r"(?<=\) \{\n).*?(?=^\}$)", re.MULTILINE | re.DOTALL)
_LABEL = re.compile(r"\w+:")


class Notes(NamedTuple):
    """Under -XX:+KeepCompilerNotes these are a unit's only remark, and so go into the cache."""

    decisions: list[str]
    ir: str
    c: str

    def pack(self) -> str:
        """One line of ASCII."""
        return base64.b64encode(zlib.compress(json.dumps(self).encode())).decode()

    @classmethod
    def unpack(cls, remark: str) -> "Notes":
        """The reverse."""
        return cls(*json.loads(zlib.decompress(base64.b64decode(remark))))


def _laid_out(source: str) -> str:
    """With its declarations run together, and its statements indented under their labels."""

    def fill(declarations: re.Match[str]) -> str:
        lines = declarations[0].splitlines()
        starts = range(0, len(lines), DECLARATIONS_IN_LINE)
        return "".join(" ".join(lines[i : i + DECLARATIONS_IN_LINE]) + "\n" for i in starts)

    def indent(body: re.Match[str]) -> str:
        return textwrap.indent(body[0], "    ", lambda line: not _LABEL.match(line))

    return _BODY.sub(indent, _DECLARATIONS.sub(fill, source))


def _notes(facts: Facts, graph: Graph, function: Function) -> Notes:
    methods = [f"@{i} {facts.name(i)}" for i in range(len(facts.symbols)) if facts.name(i)]
    listing = "\n".join([*methods, format_graph(graph), ""])
    return Notes(facts.remarks, listing, _laid_out(emit_module([function])))


def take_notes(facts: Facts, graph: Graph, function: Function) -> None:
    """Do what KeepCompilerNotes, CompileCommand=print or a folder in PYJVM_JIT_DUMP asks for."""
    if folder := os.environ.get("PYJVM_JIT_DUMP"):
        notes = _notes(facts, graph, function)
        name = f"{symbol_name(facts)}.{facts.request.osr_step}"
        Path(folder, f"{name}.ir").write_text(notes.ir, encoding="utf-8")
        Path(folder, f"{name}.c").write_text(notes.c, encoding="utf-8")
    if facts.request.is_on("KeepCompilerNotes"):
        facts.remarks = [_notes(facts, graph, function).pack()]
    elif facts.advice(Probe.IS_PRINTED, ROOT):
        notes = _notes(facts, graph, function)
        facts.remarks += [notes.ir, notes.c]
