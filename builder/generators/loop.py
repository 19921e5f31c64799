"""The cases of the dispatch loop, one for each variant, appended to interpreter/loop.pxi."""

from collections.abc import Iterator

from builder.generators.operations import has_checks, parameters, result_type
from builder.paths import PACKAGE
from pyjvm.opcodes.model import C_TYPES, Kind
from pyjvm.opcodes.operations import OPERATIONS
from pyjvm.opcodes.variants import Input, Source, Variant, distinct_variants, variant_table


def _fetch(operand: Input) -> str:
    if operand.source is Source.CONSTANT:
        return f"from_bits_{operand.type}(pc.k)"
    if operand.source is Source.ACCUMULATOR:
        return "real" if operand.type == "D" else f"from_bits_{operand.type}(word)"
    return f"from_bits_{operand.type}(slot(fp, pc.{operand.field} + {operand.distance}L).bits)"


def case(variant: Variant) -> Iterator[str]:
    """The statements of one case."""
    operation = variant.operation
    inputs = "".join(f", {_fetch(operand)}" for operand in variant.inputs)
    suffix = f"{operation.name}(thread, fp, pc.k, pc.b{inputs})"
    value = f"do_{suffix}"
    yield f"LABEL(case_{variant.name})"
    if operation.name == "enter":
        yield "header_of(fp).code = <Code*>pc.k"
    if has_checks(operation):
        yield f"REQUIRE(can_{suffix})"
    match operation.kind:
        case Kind.BRANCH:
            yield f"BRANCH({value}, pc)"
        case Kind.SWITCH:
            yield f"pc += {value}"
        case Kind.RETURN:
            if operation.takes:
                yield f"word = to_bits_{operation.takes}({value})"
            yield from ("JUMP_IF(fp == oldest, finished)", "pc = header_of(fp).caller")
            yield from ("fp = slot(fp, -<i64>pc.a)", "slot(fp, pc.c).bits = word", "pc += 1")
        case Kind.CALL:
            yield f"callee = {value}"
            if operation.attempt:
                yield "REQUIRE(callee != NULL)"
            yield from ("fp = slot(fp, pc.a)", "header_of(fp).caller = pc")
            yield from ("pc = callee.loop_entry", "JUMP_IF(pc == NULL, call_outside)")
        case _ if variant.gives_double:
            yield from (f"real = {value}", "slot(fp, pc.c).d = real", "pc += 1")
        case _ if operation.gives:
            yield f"word = to_bits_{operation.gives}({value})"
            yield from ("slot(fp, pc.c).bits = word", "pc += 1")
        case _:
            yield from (value, "pc += 1")
    yield "DISPATCH(pc)"


def _declarations() -> Iterator[str]:
    yield 'cdef extern from "operations.h" nogil:'
    for code, c_type in C_TYPES.items():
        yield f"    {c_type} from_bits_{code}(u64 bits)\n    u64 to_bits_{code}({c_type} value)"
    for operation in OPERATIONS:
        yield f"    {result_type(operation)} do_{operation.name}({parameters(operation)})"
        if has_checks(operation):
            yield f"    bint can_{operation.name}({parameters(operation)})"
    yield "    enum:"
    yield from (f"        case_{variant.name}" for variant in distinct_variants())


def generate() -> dict[str, str]:
    """Return the cases, what they refer to, and the list of their labels."""
    labels = ", ".join(f"&&case_{variant.name}" for variant in variant_table())
    cases = (f"    {line}" for variant in distinct_variants() for line in case(variant))
    return {
        "loop.pyx": "\n".join([(PACKAGE / "interpreter/loop.pxi").read_text(), *cases, ""]),
        "loop_declarations.pxi": "\n".join([*_declarations(), ""]),
        "loop_labels.h": f"#define CASE_LABELS {labels}\n",
    }
