"""The C source of the stubs: one function for each variant, in the terms of include/stubs.h."""

from collections.abc import Iterator

from builder.generators.operations import has_checks
from pyjvm.opcodes.model import Kind, Link
from pyjvm.opcodes.variants import Input, Source, Variant, distinct_variants


def _constant(variant: Variant) -> str:
    """The narrowest hole that holds the variant's `k`."""
    if variant.operation.link is Link.FIELD:
        return "FIELD_OFFSET"
    types = [i.type for i in variant.inputs if i.source is Source.CONSTANT]
    return "NARROW(K)" if types in (["I"], ["F"]) else "WIDE(K)"


def _fetch(operand: Input) -> str:
    if operand.source is Source.CONSTANT:
        return f"from_bits_{operand.type}(k)"
    if operand.source is Source.ACCUMULATOR:
        return "real" if operand.type == "D" else f"from_bits_{operand.type}(word)"
    member = {"I": "i", "J": "l", "F": "f", "D": "d", "L": "p"}[operand.type]
    return f"SLOT({operand.field.upper()}, {operand.distance}).{member}"


def _statements(variant: Variant) -> Iterator[str]:
    operation = variant.operation
    inputs = "".join(f", {_fetch(operand)}" for operand in variant.inputs)
    suffix = f"{operation.name}(t, fp, k, NARROW(B){inputs})"
    value = f"do_{suffix}"
    yield f"i64 k = {_constant(variant)}"
    if operation.name == "enter":
        yield "header_of(fp)->code = (Code *)k"
    if has_checks(operation):
        yield f"if (UNLIKELY(!can_{suffix})) {{ FORGET(); GO(HOLE_COLD); }}"
    match operation.kind:
        case Kind.BRANCH:
            yield f"if (UNLIKELY({value})) {{ FORGET(); GO(HOLE_TARGET); }} FORGET()"
        case Kind.SWITCH:
            yield f"Stub *next = ((Stub **)WIDE(START))[{value}]; FORGET(); GO(next)"
            return
        case Kind.RETURN:
            if operation.takes:
                yield f"fp->bits = to_bits_{operation.takes}({value})"
            yield "return (Resumed){fp, t}"
            return
        case Kind.CALL:
            yield f"Method *callee = {value}"
            if operation.attempt:
                yield "if (UNLIKELY(!callee)) { FORGET(); GO(HOLE_COLD); }"
            yield "fp = &SLOT(A, 0); header_of(fp)->caller = (Instruction *)WIDE(PC)"
            yield "Resumed back = callee->frame_entry(fp, t, callee)"
            yield "fp = (Value *)((char *)back.fp - OFFSET(A)); t = back.thread; FORGET()"
        case _ if variant.gives_double:
            yield f"double result = {value}; FORGET(); SLOT(C, 0).d = real = result"
        case _ if operation.gives:
            yield f"u64 result = to_bits_{operation.gives}({value})"
            yield "FORGET(); SLOT(C, 0).bits = word = result"
        case _:
            yield f"{value}; FORGET()"
    yield "GO(HOLE_NEXT)"


def stub_source() -> str:
    """Return the whole translation unit."""
    functions = (
        f"STUB(stub_{variant.name}) {{ {'; '.join(_statements(variant))}; }}"
        for variant in distinct_variants()
    )
    return "\n".join(['#include "stubs.h"', *functions, ""])
