"""One method at every stage, from its bytecode to its C."""

from collections.abc import Iterator
from typing import NamedTuple

from pyjvm.jit.compiler import translate
from pyjvm.jit.frontend.register_code import RegisterCode
from pyjvm.jit.frontend.translation import parameter_types
from pyjvm.jit.notes import Notes
from pyjvm.jit.request import decode_batch
from pyjvm.tiering.protocol import Limit
from pyjvm.tools.explain.bytecode import bytecode_lines
from pyjvm.tools.explain.constants import Constants
from pyjvm.tools.explain.register_code import step_lines
from pyjvm.tools.explain.stubs import stub_lines
from pyjvm.tools.journal import Journal, Method, bytes_of, groups, text_of

# Each stage's name on the command line, and its title.
STAGES = {
    "bytecode": "Bytecode",
    "register": "Register code",
    "stubs": "Stubs",
    "decisions": "Inlining and escapes",
    "ir": "IR",
    "c": "C",
}


class UnloadableError(Exception):
    """What loading or initialising the class threw."""


class Explanation(NamedTuple):
    """The text of each stage."""

    method: Method
    stages: dict[str, str]


def _compiler_stages(request: bytes) -> dict[str, str]:
    job = translate(next(decode_batch(request)))
    reason = job.reason
    if len(parameter_types(job.facts)) > Limit.ARGUMENTS:  # a VM would not even ask
        reason = f"it has more than {Limit.ARGUMENTS} arguments"
    if reason:
        return dict.fromkeys(("decisions", "ir", "c"), f"Not compiled: {reason}")
    notes = Notes.unpack(job.facts.remarks[0])
    decisions = "\n".join(notes.decisions) or "It has no calls and no allocations."
    return {"decisions": decisions, "ir": notes.ir, "c": notes.c}


def _explanations(journal: Journal) -> Iterator[Explanation]:
    constants = Constants([])
    stubs: list[tuple[int, bytes]] = []
    for kind, fields in journal.records():
        if kind == "failure":
            raise UnloadableError("\nCaused by: ".join(map(text_of, fields)))
        if kind == "event":
            journal.method(fields[1])
        elif kind == "constants":
            constants = Constants(fields)
        elif kind == "stubs":
            stubs = [(address, bytes_of(code)) for address, code in groups(fields, 2)]
        elif kind == "explained":
            bytecode, register_code, request = map(bytes_of, fields[1:])
            code = RegisterCode(register_code)
            steps = list(step_lines(code, bytecode, constants))
            stages = {
                "bytecode": "\n".join(bytecode_lines(bytecode, constants)),
                "register": "\n".join(steps),
                "stubs": "\n".join(stub_lines(stubs, steps)) or "It cannot be stitched.",
            }
            yield Explanation(journal.method(fields[0]), stages | _compiler_stages(request))


def read_explanations(journal: Journal) -> list[Explanation]:
    """The run must have kept the compiler's notes. The methods' counters come last in the file."""
    return list(_explanations(journal))
