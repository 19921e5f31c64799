"""The instructions of class files (JVMS 6.5): their numbers, lengths and plain stack effects.

What they do is in operations.py. Types are I, J, F, D, and L for a reference.
"""

from dataclasses import dataclass

TYPE_PREFIXES = dict(zip("ilfda", "IJFDL", strict=True))
ELEMENT_PREFIXES = TYPE_PREFIXES | dict.fromkeys("bcs", "I")
CONDITIONS = ("eq", "ne", "lt", "ge", "gt", "le")


@dataclass(frozen=True)
class Bytecode:
    """`takes` and `gives` are empty where the effect depends on an operand or on the stack."""

    name: str
    takes: str = ""
    gives: str = ""
    length: int = 1  # 0 if it varies


def _constants() -> list[Bytecode]:
    small = {"i": "m1 0 1 2 3 4 5", "l": "0 1", "f": "0 1 2", "d": "0 1"}
    return [
        Bytecode("aconst_null", "", "L"),
        *(
            Bytecode(f"{prefix}const_{value}", "", TYPE_PREFIXES[prefix])
            for prefix, values in small.items()
            for value in values.split()
        ),
        Bytecode("bipush", "", "I", 2),
        Bytecode("sipush", "", "I", 3),
        Bytecode("ldc", length=2),
        Bytecode("ldc_w", length=3),
        Bytecode("ldc2_w", length=3),
    ]


def _loads_and_stores() -> list[Bytecode]:
    types, elements = TYPE_PREFIXES.items(), ELEMENT_PREFIXES.items()
    return [
        *(Bytecode(f"{p}load", "", t, 2) for p, t in types),
        *(Bytecode(f"{p}load_{n}", "", t) for p, t in types for n in range(4)),
        *(Bytecode(f"{p}aload", "LI", t) for p, t in elements),
        *(Bytecode(f"{p}store", t, "", 2) for p, t in types),
        *(Bytecode(f"{p}store_{n}", t) for p, t in types for n in range(4)),
        *(Bytecode(f"{p}astore", f"LI{t}") for p, t in elements),
    ]


def _arithmetic() -> list[Bytecode]:
    numbers = list(TYPE_PREFIXES.items())[:4]
    integers = numbers[:2]
    binary = ("add", "sub", "mul", "div", "rem")
    return [
        *(Bytecode(p + name, t + t, t) for name in binary for p, t in numbers),
        *(Bytecode(f"{p}neg", t, t) for p, t in numbers),
        *(Bytecode(p + name, f"{t}I", t) for name in ("shl", "shr", "ushr") for p, t in integers),
        *(Bytecode(p + name, t + t, t) for name in ("and", "or", "xor") for p, t in integers),
        Bytecode("iinc", length=3),
        *(Bytecode(f"{p}2{q}", t, u) for p, t in numbers for q, u in numbers if p != q),
        *(Bytecode(f"i2{q}", "I", "I") for q in "bcs"),
        Bytecode("lcmp", "JJ", "I"),
        *(Bytecode(f"{p}cmp{nan}", t + t, "I") for p, t in numbers[2:] for nan in "lg"),
    ]


def _control() -> list[Bytecode]:
    return [
        *(Bytecode(f"if{condition}", "I", "", 3) for condition in CONDITIONS),
        *(Bytecode(f"if_icmp{condition}", "II", "", 3) for condition in CONDITIONS),
        *(Bytecode(f"if_acmp{condition}", "LL", "", 3) for condition in CONDITIONS[:2]),
        Bytecode("goto", length=3),
        Bytecode("jsr", length=3),
        Bytecode("ret", length=2),
        Bytecode("tableswitch", "I", "", 0),
        Bytecode("lookupswitch", "I", "", 0),
        *(Bytecode(f"{p}return", t) for p, t in TYPE_PREFIXES.items()),
        Bytecode("return"),
    ]


# Each one's number is its place in this list.
BYTECODES = [
    Bytecode("nop"),
    *_constants(),
    *_loads_and_stores(),
    *map(Bytecode, ["pop", "pop2", "dup", "dup_x1", "dup_x2", "dup2", "dup2_x1", "dup2_x2"]),
    Bytecode("swap"),
    *_arithmetic(),
    *_control(),
    *(Bytecode(name, length=3) for name in ("getstatic", "putstatic", "getfield", "putfield")),
    *(Bytecode(f"invoke{kind}", length=3) for kind in ("virtual", "special", "static")),
    Bytecode("invokeinterface", length=5),
    Bytecode("invokedynamic", length=5),
    Bytecode("new", "", "L", 3),
    Bytecode("newarray", "I", "L", 2),
    Bytecode("anewarray", "I", "L", 3),
    Bytecode("arraylength", "L", "I"),
    Bytecode("athrow", "L"),
    Bytecode("checkcast", "L", "L", 3),
    Bytecode("instanceof", "L", "I", 3),
    Bytecode("monitorenter", "L"),
    Bytecode("monitorexit", "L"),
    Bytecode("wide", length=0),
    Bytecode("multianewarray", length=4),
    Bytecode("ifnull", "L", "", 3),
    Bytecode("ifnonnull", "L", "", 3),
    Bytecode("goto_w", length=5),
    Bytecode("jsr_w", length=5),
]
