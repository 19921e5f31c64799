"""What native profilers and debuggers call a unit's function."""

import re

from pyjvm.jit.frontend.inlining import C2_LEVEL
from pyjvm.jit.request import ROOT, Facts

LONGEST_NAME = 200
_HIDDEN_SUFFIX = re.compile(r"[/+]0x[0-9a-f]+")
_NOT_IN_SYMBOLS = re.compile(r"[^A-Za-z0-9_.$]")


def symbol_name(facts: Facts) -> str:
    """Such as c2.osr.pkg.Class.method, in characters that mean nothing to C or an assembler."""
    tier = "c2" if facts.request.level >= C2_LEVEL else "c1"
    name = _HIDDEN_SUFFIX.sub("", facts.name(ROOT)).replace("::", ".").replace("/", ".")
    kind = ".osr" if facts.request.osr_step else ""
    return f"{tier}{kind}.{_NOT_IN_SYMBOLS.sub('_', name[-LONGEST_NAME:])}"
