"""Translates a method's steps, block by block. What has never run becomes a trap."""

from pyjvm.jit import operations as ops
from pyjvm.jit.frontend import accesses
from pyjvm.jit.frontend.builder import Builder, Path
from pyjvm.jit.frontend.calls import RESULT, Call
from pyjvm.jit.frontend.flow import Flow
from pyjvm.jit.frontend.gates import settle_gates
from pyjvm.jit.frontend.inlining import least_benefit
from pyjvm.jit.frontend.odds import percent_to_first
from pyjvm.jit.frontend.register_code import Step, decode, members
from pyjvm.jit.frontend.scope import Scope
from pyjvm.jit.ir import FALSE, NULL, Graph, Node, integer, number
from pyjvm.jit.operations import OPS
from pyjvm.jit.request import ROOT, Facts, RefusedError
from pyjvm.opcodes.model import Fault, Kind, Link
from pyjvm.opcodes.variants import MODE_CONSTANT
from pyjvm.tiering.protocol import Probe

ACC_STATIC = 0x8
MAX_ROOT_SIZE = 4000
# Each comparison as == or <: whether its inputs swap, and whether it then has to hold.
_CANONICAL = {
    "eq": ("eq", False, True),
    "ne": ("eq", False, False),
    "lt": ("lt", False, True),
    "ge": ("lt", False, False),
    "gt": ("lt", True, True),
    "le": ("lt", True, False),
}


def _condition(builder: Builder, path: Path, name: str, a: Node, b: Node) -> tuple[Node, bool]:
    """The test of a branch, and the outcome for which it is taken."""
    if a.type in "FD":
        return builder.add(path, OPS[name], a, b), True
    relation, swaps, holds = _CANONICAL[name[-2:]]
    if swaps or a is NULL:
        a, b = b, a
    if b is NULL:
        return builder.add(path, ops.IS_NULL, a), holds
    if relation == "eq" and b is FALSE and a.op.is_condition:
        return a, not holds
    return builder.add(path, OPS[name[:-2] + relation], a, b), holds


def _branch(scope: Scope, path: Path, step: Step, inputs: list[Node]) -> None:
    if not inputs:
        if step.row.name == "loop":
            scope.add_throwing(path, ops.POLL)
        scope.jump(path, step.c)
        return
    condition, taken = _condition(scope.builder, path, step.row.name, *inputs)
    targets = (step.c, scope.index + 1) if taken else (scope.index + 1, step.c)
    reached = [scope.flow.is_reached(target) for target in targets]
    # A header's test stays a branch, so that its loop can be recognised as counted.
    is_open = path.known.outcome(condition) is None and scope.place not in scope.flow.loops
    if is_open and reached.count(True) == 1:
        scope.speculate_unreached(targets[reached[0]])
        scope.guard(path, condition, reached[0])
        scope.jump(path, targets[reached[1]])
        return
    percent = percent_to_first(scope, *targets) if is_open else 0
    successors = scope.builder.branch(path, condition, percent)
    for successor, target in zip(successors, targets, strict=True):
        if successor:
            scope.jump(successor, target)


def _switch(scope: Scope, path: Path, key: Node) -> None:
    default, cases = scope.code.switch_cases(scope.index)
    if key.op is ops.NUMBER:
        scope.jump(path, cases.get(key.k, default))
        return
    scope.resume_state(path)
    cases = {value: target for value, target in cases.items() if target != default}
    if not scope.flow.is_reached(default):
        for target in cases.values():
            scope.speculate_unreached(target)
        cases = {value: target for value, target in cases.items() if scope.flow.is_reached(target)}
    node = Node(ops.SWITCH, "", [key, *(number("I", value) for value in cases)])
    targets = [default, *cases.values()]
    for successor, target in zip(
        scope.builder.fork(path, node, len(targets)), targets, strict=True
    ):
        successor.state = None if scope.flow.is_reached(target) else path.state
        scope.jump(successor, target)


def _return(scope: Scope, path: Path, inputs: list[Node], receiver: Node | None) -> None:
    if receiver:
        scope.builder.add(path, ops.PUBLISH, receiver)
    if scope.caller:
        path.slots = {RESULT: inputs[0] if inputs else NULL}
        scope.returns.append(path)
    else:
        path.block.nodes.append(Node(ops.RETURN, "", inputs))


def _decides(path: Path, step: Step) -> bool:
    """Whether what the path brings makes the step's choice, or is itself a test."""
    values = [path.slots[slot] for slot in step.sources]
    if step.row.takes == "LL" and step.mode & MODE_CONSTANT and path.known.is_non_null(values[0]):
        return True
    return all(value.op is ops.NUMBER or value.op.is_condition for value in values)


def _groups(scope: Scope, index: int, paths: list[Path]) -> list[list[Path]]:
    """Which paths to merge before a step. Merging loses what each knows, as of a boolean result."""
    step = scope.code.steps[index]
    apart = []
    if step.row.kind is Kind.RETURN and scope.caller:
        apart = paths
    elif step.row.kind in (Kind.BRANCH, Kind.SWITCH) and step.row.takes:
        apart = [path for path in paths if _decides(path, step)]
    rest = [path for path in paths if not any(path is other for other in apart)]
    return [[path] for path in apart] + [rest] * bool(rest)


def _call(scope: Scope, path: Path, step: Step, arguments: list[Node]) -> list[Path]:
    call = Call(scope, arguments, translate_body)
    returns, following = call.translate(path), scope.index + 1
    for returned in returns:
        result = returned.slots.pop(RESULT)
        returned.slots[step.c] = result if call.type else NULL
    live, site = members(scope.code.live[following]), scope.site()
    return [scope.builder.join(group, live, site) for group in _groups(scope, following, returns)]


def _compute(scope: Scope, path: Path, step: Step, inputs: list[Node]) -> Node:
    row = step.row
    if row.link in (Link.FIELD, Link.STATIC):
        return accesses.access_field(scope, path, step, inputs)
    if row.link is Link.CONSTANT:
        return accesses.constant(scope, Probe.OPERAND, row.gives)
    if row.name in ("checkcast", "instanceof"):
        return accesses.test_type(scope, path, step, inputs[0])
    if row.link is not Link.NONE:
        return accesses.allocate(scope, path, step, inputs)
    if row.name.startswith("monitor"):
        scope.require_non_null(path, inputs[0])
        op = ops.LOCK if row.name == "monitorenter" else ops.UNLOCK
        return scope.add_throwing(path, op, inputs[0])
    if OPS[row.name].family:
        return accesses.access_element(scope, path, step, inputs)
    for guard in row.guards:
        if guard.fault is Fault.NULL_POINTER:
            scope.require_non_null(path, inputs[0])
        else:
            equals, zero = OPS[f"if_{row.name[0]}cmpeq"], number(row.gives, 0)
            is_zero = scope.builder.add(path, equals, inputs[1], zero)
            scope.require(path, Fault.DIVISION, is_zero, holds=False)
    return scope.builder.add(path, OPS[row.name], *inputs)


def _translate_steps(scope: Scope, path: Path, block: range, published: Node | None) -> None:
    is_random = scope.facts.request.is_on("DeoptimizeRandom")
    for index in block:
        scope.index, step = index, scope.code.steps[index]
        row = step.row
        if not scope.flow.is_reached(index):
            scope.speculate_unreached(index)
            return scope.trap(path)
        if is_random and index and not path.state:
            scope.check(path, ops.IS_CHOSEN, holds=False)
        scope.builder.await_facts(path)
        if row.link is not Link.NONE:
            scope.add_gate(path)
        inputs = [path.slots[slot] for slot in step.sources]
        if step.mode & MODE_CONSTANT:
            inputs.append(integer(row.takes[-1], step.k))
        if row.name.startswith("move"):
            path.slots[step.c] = inputs[0]
        elif row.kind is Kind.BRANCH:
            return _branch(scope, path, step, inputs)
        elif row.kind is Kind.SWITCH:
            return _switch(scope, path, inputs[0])
        elif row.kind is Kind.RETURN:
            return _return(scope, path, inputs, published)
        elif row.name == "athrow":
            scope.require_non_null(path, inputs[0])
            scope.builder.append(path, Node(ops.SET_PENDING, "", inputs, site=scope.site()))
            return scope.throw(path, inputs[0])
        elif row.name == "invoke":
            if not (returns := _call(scope, path, step, inputs)):
                return None
            path = returns.pop()
            for other in returns:
                _translate_steps(scope, other, range(index + 1, block.stop), published)
        elif index:
            result = _compute(scope, path, step, inputs)
            if row.gives:
                path.slots[step.c] = result
    return scope.jump(path, block.stop)


def translate_body(scope: Scope, path: Path) -> None:
    """Translate a method whose frame is on the path."""
    published = path.slots.get(0, NULL) if accesses.writes_final_field(scope) else None
    scope.builder.size += scope.flow.size
    scope.facts.translated.add(scope.method)
    scope.arrivals[scope.flow.entry] = [path]
    for place in scope.flow.order:
        paths = scope.arrivals.pop(place, [])
        is_header = paths and place in scope.flow.loops
        for group in [paths] if is_header else _groups(scope, place[0], paths):
            start = scope.enter(place, group)
            _translate_steps(scope, start, scope.flow.steps_from(place[0]), published)


def parameter_types(facts: Facts) -> str:
    """Of the root method, with its receiver."""
    return facts.text(Probe.PARAMETER_TYPES, ROOT).decode()


def _slot_types_at(facts: Facts, flow: Flow, goal: int) -> dict[int, str]:
    """In verified code, any path from the method's start gives the same for the live slots."""
    code, seen = flow.code, set()
    waiting = [(0, dict(enumerate(parameter_types(facts))))]
    while waiting:
        index, types = waiting.pop()
        if index == goal:
            return types
        if index not in seen:
            seen.add(index)
            waiting += [(t, types | {code.exception_slot: "L"}) for t in code.catchers[index]]
            step = code.steps[index]
            if step.written:
                result = step.row.gives or chr(facts.advice(Probe.RESULT_TYPE, ROOT, index))
                types = types | {step.c: result}
            waiting += [(target, types) for target in code.successors[index]]
    raise RefusedError("its loop cannot be reached")


def _translate_root(builder: Builder, flow: Flow) -> None:
    facts, entry = builder.facts, flow.entry[0]
    path = builder.start()
    types = _slot_types_at(facts, flow, entry)
    for slot in members(flow.code.live[entry]) if entry else types:
        path.slots[slot] = builder.append(path, Node(ops.PARAMETER, types[slot], [], slot))
    if not entry and not facts.advice(Probe.METHOD_TRAITS, ROOT) & ACC_STATIC:
        builder.add(path, ops.ASSUME_NON_NULL, path.slots[0])
    translate_body(Scope(builder, ROOT, flow, facts.advice(Probe.INVOCATIONS, ROOT)), path)


def build_graph(facts: Facts, inlines: bool = True) -> Graph:
    """The IR for a request."""
    entry, code = facts.request.osr_step, facts.text(Probe.REGISTER_CODE, ROOT)
    flow = Flow(decode(code), facts.text(Probe.BREADTHS, ROOT), entry)
    if not flow.is_reducible:
        raise RefusedError("it has subroutines, unpaired locks or too tangled loops")
    if flow.size > MAX_ROOT_SIZE:
        raise RefusedError("it is too large")
    builder = Builder(facts, inlines)
    _translate_root(builder, flow)
    if builder.is_full:
        facts.clear()
        builder = Builder(facts, inlines, least_benefit(builder))
        _translate_root(builder, flow)
    settle_gates(builder.graph, facts, builder.gates, builder.loop_entries)
    return builder.graph
