"""Arithmetic on constants, and identities."""

import operator
from collections.abc import Callable

from pyjvm.jit.ir import FALSE, TRUE, Node, integer, number
from pyjvm.jit.operations import NUMBER, OPS, Op

_COMMON: dict[str, Callable[..., int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "neg": operator.neg,
}
_EVALUATORS: dict[Op, Callable[..., int]] = {
    **{OPS[p + name]: function for p in "il" for name, function in _COMMON.items()},
    **{OPS[f"if_{p}cmpeq"]: operator.eq for p in "il"},
    **{OPS[f"if_{p}cmplt"]: operator.lt for p in "il"},
    OPS["ishl"]: lambda a, b: a << (b & 31),
    OPS["lshl"]: lambda a, b: a << (b & 63),
    OPS["ishr"]: lambda a, b: a >> (b & 31),
    OPS["lshr"]: lambda a, b: a >> (b & 63),
    OPS["iushr"]: lambda a, b: a % 2**32 >> (b & 31),
    OPS["lushr"]: lambda a, b: a % 2**64 >> (b & 63),
    OPS["i2l"]: int,
    OPS["l2i"]: int,
    OPS["i2b"]: lambda a: (a + 2**7) % 2**8 - 2**7,
    OPS["i2s"]: lambda a: (a + 2**15) % 2**16 - 2**15,
    OPS["i2c"]: lambda a: a % 2**16,
    OPS["below"]: lambda a, b: a % 2**32 < b % 2**32,
    OPS["spans"]: lambda low, high, length: low > high or (low >= 0 and high < length),
}
_ZERO_IS_NEUTRAL = {OPS[p + n] for p in "il" for n in ("add", "sub", "or", "xor", "shl", "shr")}
_OF_EQUAL_INPUTS = {
    **{OPS[f"if_{p}cmpeq"]: TRUE for p in "ila"},
    **{OPS[f"if_{p}cmplt"]: FALSE for p in "il"},
}
_ADD, _SUBTRACT, _AND = OPS["iadd"], OPS["isub"], OPS["iand"]


def fold(node: Node) -> Node:
    """A constant or an input that is equal to the node, or else the node, perhaps rewritten."""
    op, inputs = node.op, node.inputs
    if op not in _EVALUATORS and op not in _OF_EQUAL_INPUTS:
        return node
    if op in _EVALUATORS and all(value.op is NUMBER for value in inputs):
        return integer(node.type, _EVALUATORS[op](*(value.k for value in inputs)))
    first, last = inputs[0], inputs[-1]
    if first is last and op in _OF_EQUAL_INPUTS:
        return _OF_EQUAL_INPUTS[op]
    if last.op is not NUMBER:
        return node
    if last.k == 0 and op in _ZERO_IS_NEUTRAL:
        return first
    if op is _AND and last is number("I", 1) and first.op.is_condition:
        return first
    # Loops are recognised by their additions.
    if op is _SUBTRACT:
        node.op, node.inputs = _ADD, [first, integer("I", -last.k)]
    return node
