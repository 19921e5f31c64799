"""Which calls to inline. Sizes count the steps that have run, without moves."""

from pyjvm.jit.frontend.builder import Builder
from pyjvm.jit.frontend.flow import Flow
from pyjvm.jit.frontend.scope import Scope
from pyjvm.jit.ir import Node
from pyjvm.jit.operations import NEW
from pyjvm.jit.request import ROOT, Facts
from pyjvm.tiering.protocol import Limit, Probe

# As in classfile/format.pxd.
MARK_FORCE_INLINE, MARK_DONT_INLINE, MARK_LAMBDA_FORM = 0x4, 0x8, 0x20
MARK_CHANGES_CURRENT_THREAD = 0x40
NEVER = MARK_DONT_INLINE | MARK_CHANGES_CURRENT_THREAD
ALWAYS = MARK_FORCE_INLINE | MARK_LAMBDA_FORM

TRIVIAL_SIZE = 6
SMALL_SIZE = 14  # for a callee that would make a new object escape, such as an iterator
WARM_SIZE = 25
HOT_SIZE = 110
# The C compiler's time grows with these.
UNIT_SIZE = 550
FORCED_SIZE = 650  # more, for callees that are trivial or were chosen
# A root that has counted this much, while it waited for the compiler, gets twice the room.
VERY_HOT_COUNT = 100_000
CHOSEN_SHARE = 0.6  # of a full unit: the rest is for the root and for trivial callees
TIE_BREAK = 1e-9
RECURSIVE_UNIT_SIZE = 100
BASE_CASES_SIZE = 12
RECURSIVE = "recursive"
MAX_DEPTH = 24
# Calls for each of the root's. This many turns of its loops count as one more call of it.
WARM_SHARE, HOT_SHARE, TURNS_PER_CALL = 0.02, 0.2, 30
GUESSED_SHARE = 0.1
C2_LEVEL = 4


def calls_through(scope: Scope) -> float:
    """An estimate of how often the current step has called, in this context."""
    invocations = scope.facts.advice(Probe.INVOCATIONS, scope.method)
    if invocations + scope.facts.advice(Probe.BACK_EDGES, scope.method) < Limit.SAMPLED_COUNT:
        return scope.calls / 2
    count = scope.facts.advice(Probe.CALL_COUNT, scope.method, scope.index)
    return count * min(1, scope.calls / invocations) if invocations and scope.caller else count


def weight_of(facts: Facts, method: int) -> float:
    """What the count of a call in the method is to be compared with."""
    turns = facts.advice(Probe.BACK_EDGES, method) / TURNS_PER_CALL
    return facts.advice(Probe.INVOCATIONS, method) + turns + 1


def _share(facts: Facts, calls: float) -> float:
    return calls / weight_of(facts, ROOT)


def _unit_size(facts: Facts) -> int:
    count = facts.advice(Probe.INVOCATIONS, ROOT) + facts.advice(Probe.BACK_EDGES, ROOT)
    return 2 * UNIT_SIZE if count >= VERY_HOT_COUNT else UNIT_SIZE


def _has_room(scope: Scope) -> bool:
    return scope.builder.size < _unit_size(scope.facts)


def _size_limit(scope: Scope, calls: float) -> int:
    share = _share(scope.facts, calls)
    if scope.facts.request.level < C2_LEVEL:
        return WARM_SIZE if share >= HOT_SHARE else TRIVIAL_SIZE
    return HOT_SIZE if share >= HOT_SHARE else WARM_SIZE if share >= WARM_SHARE else TRIVIAL_SIZE


def _objection(scope: Scope, method: int, calls: float, cheap_size: int = TRIVIAL_SIZE) -> str:
    builder = scope.builder
    marks = scope.facts.advice(Probe.METHOD_TRAITS, method) >> Limit.MARKS_SHIFT
    active = [frame.method for frame in scope.outer_state.frames] + [scope.method]
    if marks & NEVER or not builder.inlines:
        return "disallowed"
    if len(active) > MAX_DEPTH:
        return "too deep"
    if not (flow := builder.flow_of(method)):
        return "native, large or cold"
    total, is_cheap = builder.size + flow.size, marks & ALWAYS or flow.size <= cheap_size
    if method in active and (active.count(method) > 1 or total > RECURSIVE_UNIT_SIZE):
        return RECURSIVE
    if not is_cheap:
        if flow.size > _size_limit(scope, calls) or calls / flow.size < builder.least_benefit:
            return "too large for its count"
        builder.wishes.append((calls / flow.size, flow.size))
    is_chosen = is_cheap or builder.least_benefit
    if total > _unit_size(scope.facts) + (FORCED_SIZE if is_chosen else 0):
        builder.is_full = True
        return "the caller is full"
    return ""


def is_worth_guessing(scope: Scope, calls: float) -> bool:
    """Whether to test for one receiver among many, which gets that many calls."""
    is_c2 = scope.facts.request.level >= C2_LEVEL
    return is_c2 and _share(scope.facts, calls) >= GUESSED_SHARE and _has_room(scope)


def base_cases_to_inline(scope: Scope, method: int, calls: float) -> Flow | None:
    """Most calls in a tree of them end at once, so a recursive call is preceded by those tests."""
    if _objection(scope, method, 0) != RECURSIVE or _share(scope.facts, calls) < WARM_SHARE:
        return None
    flow = scope.builder.flow_of(method)
    part = flow.base_cases if flow else None
    return part if part and _has_room(scope) and part.size <= BASE_CASES_SIZE else None


def least_benefit(builder: Builder) -> float:
    """What a call must be worth for the best to fit, when first come, first served has not done."""
    benefit, room = 0.0, _unit_size(builder.facts) * CHOSEN_SHARE
    for benefit, size in sorted(builder.wishes, reverse=True):
        if (room := room - size) < 0:
            return benefit * (1 + TIE_BREAK)
    return benefit


def body_to_inline(scope: Scope, method: int, calls: float, arguments: list[Node]) -> Flow | None:
    """The callee's code, if it is worth having here."""
    may_save_object = scope.facts.request.level >= C2_LEVEL and any(v.op is NEW for v in arguments)
    objection = _objection(scope, method, calls, SMALL_SIZE if may_save_object else TRIVIAL_SIZE)
    verdict = f"not inlined: {objection}" if objection else "inlined"
    scope.facts.remark(
        "PrintInlining", scope.site().frames, f"{scope.facts.name(method)} {verdict}"
    )
    return None if objection else scope.builder.flow_of(method)
