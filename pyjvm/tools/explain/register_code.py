"""A listing of register code. A slot is r and its number; a branch names a step."""

from collections.abc import Iterator

from pyjvm.jit.frontend.register_code import RegisterCode, Step
from pyjvm.opcodes.bytecodes import BYTECODES
from pyjvm.opcodes.model import Kind, Link
from pyjvm.opcodes.variants import MODE_CONSTANT
from pyjvm.tools.explain.bytecode import ELEMENT_TYPES
from pyjvm.tools.explain.constants import Constants, number_text

_FORMATS = {"I": "<i", "J": "<q", "F": "<f", "D": "<d"}
_STEP_WIDTH = 36


def _inputs(step: Step) -> Iterator[str]:
    yield from (f"r{slot}" for slot in step.sources)
    if step.mode & MODE_CONSTANT:
        form = _FORMATS.get(step.row.takes[-1])
        yield number_text(form, step.k) if form else "null"


def _targets(code: RegisterCode, index: int) -> str:
    step = code.steps[index]
    if step.row.kind is Kind.SWITCH:
        default, cases = code.switch_cases(index)
        return " -> " + ", ".join(f"{k}: {to}" for k, to in [*cases.items(), ("default", default)])
    return f" -> {step.c}" if step.row.kind is Kind.BRANCH else ""


def _operand(step: Step, bytecode: bytes, constants: Constants) -> str:
    """What the step will be linked to."""
    if step.row.link is Link.NONE or not step.k:
        return ""
    is_primitive_array = BYTECODES[bytecode[step.bci]].name == "newarray"
    return ELEMENT_TYPES[step.k] if is_primitive_array else constants[step.k]


def step_lines(code: RegisterCode, bytecode: bytes, constants: Constants) -> Iterator[str]:
    """A line for each step, with the index of its bytecode; then one for each handler."""
    for index, step in enumerate(code.steps):
        operand = _operand(step, bytecode, constants)
        result = f"r{step.c} = " if step.written and not operand.endswith(")V") else ""
        text = f"{result}{step.row.name} {', '.join(_inputs(step))}".rstrip()
        text += _targets(code, index)
        yield f"{index:5}  {text:{_STEP_WIDTH}} ; @{step.bci} {operand}".rstrip()
    for start, end, target, catch_type in code.handlers:
        caught = constants[catch_type] if catch_type else "all"
        yield f"       catch {caught} from @{start} to @{end} -> {target}"
