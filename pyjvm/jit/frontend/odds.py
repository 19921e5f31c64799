"""Estimates how often a branch is taken, for the C compiler to lay out code and place spills.

Branches are not counted, but calls are, and a block runs as often as a call in it.
"""

from pyjvm.jit.frontend.inlining import weight_of
from pyjvm.jit.frontend.scope import Scope
from pyjvm.opcodes.operations import OPERATIONS
from pyjvm.tiering.protocol import Limit, Probe

RARELY, EVEN, NEARLY_ALL, ALL = 2, 50, 98, 100  # in percent
_ACC_NATIVE = 0x100
_COUNTED = ("call_static", "call_direct", "call_unique", "call_profiled")


def _is_counted(scope: Scope, index: int) -> bool:
    """Only a callee with bytecode takes samples."""
    facts = scope.facts
    row = OPERATIONS[facts.advice(Probe.CALL_OPERATION, scope.method, index)]
    callee = facts.advice(Probe.CALLEE, scope.method, index)
    traits = facts.request.answers.get((Probe.METHOD_TRAITS, callee, 0), 0)
    return row.name in _COUNTED and not traits & _ACC_NATIVE


def _runs(scope: Scope, first: int) -> int | None:
    """How often the block that starts there has run, if it has a call to tell."""
    calls = [index for index in scope.flow.steps_from(first) if _is_counted(scope, index)]
    return max((scope.facts.advice(Probe.CALL_COUNT, scope.method, i) for i in calls), default=None)


def percent_to_first(scope: Scope, first: int, second: int) -> int:
    """Of the current step's two successors, or 0 if there is no telling."""
    total = weight_of(scope.facts, scope.method)
    if total < Limit.SAMPLED_COUNT:
        return 0
    runs, other_runs = _runs(scope, first), _runs(scope, second)
    if runs and other_runs:
        return min(max(ALL * runs // (runs + other_runs), RARELY), NEARLY_ALL)
    is_rare, is_other_rare = (
        n is not None and n * ALL < total * RARELY for n in (runs, other_runs)
    )
    return 0 if is_rare == is_other_rare else RARELY if is_rare else NEARLY_ALL
