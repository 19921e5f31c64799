"""Translates a call: finds its targets, guards what that assumes, and inlines or calls them."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

from pyjvm.jit import operations as ops
from pyjvm.jit.frontend.accesses import constant
from pyjvm.jit.frontend.builder import Path
from pyjvm.jit.frontend.callers import known_caller
from pyjvm.jit.frontend.flow import Flow
from pyjvm.jit.frontend.inlining import (
    base_cases_to_inline,
    body_to_inline,
    calls_through,
    is_worth_guessing,
)
from pyjvm.jit.frontend.intrinsics import PREFERS_BYTECODE, fast_path_test, translate_intrinsic
from pyjvm.jit.frontend.odds import ALL, EVEN, NEARLY_ALL, RARELY
from pyjvm.jit.frontend.register_code import members
from pyjvm.jit.frontend.scope import Scope
from pyjvm.jit.ir import FALSE, NULL, Node, linked
from pyjvm.jit.operations import OPS, Op
from pyjvm.jit.request import ROOT, over_step
from pyjvm.opcodes.model import Fault, Kind, Operation
from pyjvm.opcodes.operations import OPERATIONS
from pyjvm.tiering.protocol import Breadth, Probe

RESULT = -1  # the slot in which a path carries a call's result
LEAST_GUESSED_PERCENT = 12
GUESS_SIZE = 4  # what a test of the receiver adds to a unit, in steps
BOXERS = ("java/lang/Integer::valueOf", "java/lang/Long::valueOf")
# Natives that compiled code can usually do without.
ATTEMPTS = {
    "java/lang/Object::hashCode": ops.HEADER_HASH,
    "java/lang/System::identityHashCode": ops.HEADER_HASH,
    "java/lang/Object::clone": ops.TRY_CLONE,
}
REACHABILITY_FENCE = "java/lang/ref/Reference::reachabilityFence"


@dataclass
class Call:
    """The current step of a scope. Each method gives the paths on which the call returns."""

    scope: Scope
    arguments: list[Node]
    translate_body: Callable[[Scope, Path], None]

    def __post_init__(self) -> None:
        self.builder, self.facts = self.scope.builder, self.scope.facts
        self.step = self.scope.method, self.scope.index
        self.type = chr(self.facts.advice(Probe.RESULT_TYPE, *self.step)).strip("V")
        self.calls = calls_through(self.scope)

    def translate(self, path: Path) -> list[Path]:
        """According to how the VM has linked it."""
        row = OPERATIONS[self.facts.advice(Probe.CALL_OPERATION, *self.step)]
        kind = row.name.removeprefix("call_")
        if row.kind is Kind.SHORTCUT and kind == row.name:
            return self._intrinsic(path, self.facts.bind_method(Probe.CALLEE, *self.step), row)
        if row.takes:
            self.scope.require_non_null(path, self.arguments[0])
        if kind == "basic" or kind.startswith("to_"):
            return self._through_handle(path, kind)
        method = self.facts.bind_method(Probe.CALLEE, *self.step)
        if kind.startswith("linked"):
            if (appendix := constant(self.scope, Probe.APPENDIX, "L")) is not NULL:
                self.arguments.append(appendix)
        elif kind in ("profiled", "megamorphic"):
            return self._virtual(path, method, self.scope.flow.breadths[self.scope.index])
        elif self.facts.advice(Probe.IS_VIRTUAL, *self.step) and (
            self._known_target(path, method) != method
        ):
            self.facts.speculate(*self.step)
            self.scope.check(path, ops.UNIQUE, self.arguments[0], k=method)
        if kind == "empty":
            return _giving(path, NULL)
        if kind.startswith("getter"):
            place = self.facts.rely(Probe.GETTER_FIELD, method)
            load = OPS[f"getfield_{kind[-1]}"]
            return _giving(path, self.builder.add(path, load, self.arguments[0], k=place))
        return self._direct(path, method)

    def _through_handle(self, path: Path, kind: str) -> list[Path]:
        self.facts.await_step(*self.step)
        if kind == "to_native":
            target = self.builder.add(path, ops.DOWNCALL_TARGET, self.arguments.pop())
            return self._emit(path, ops.CALL, target)
        holder = self.arguments[0] if kind == "basic" else self.arguments.pop()
        if holder.op is ops.LINKED and self.facts.peek(Probe.ENTRY_POINT, holder.k):
            method = self.facts.bind_method(Probe.ENTRY_POINT, holder.k)
            if kind == "to_virtual":
                return self._virtual(path, method, Breadth.REACHED)
            return self._direct(path, method)
        op = ops.HANDLE_TARGET if kind == "basic" else ops.MEMBER_TARGET
        target = self.builder.add(path, op, holder)
        if kind == "to_virtual":
            return self._dispatched(path, target)
        return self._emit(path, ops.CALL, target)

    def _known_target(self, path: Path, method: int) -> int | None:
        exact = path.known.exact_class(self.arguments[0])
        if exact is None or not self.facts.peek(Probe.TARGET, method, exact):
            return None
        return self.facts.bind_method(Probe.TARGET, method, exact)

    def _virtual(self, path: Path, method: int, breadth: int) -> list[Path]:
        if (target := self._known_target(path, method)) is not None:
            return self._direct(path, target)
        if breadth < Breadth.ONE_RECEIVER or path.known.exact_class(self.arguments[0]) is not None:
            return self._dispatched(path, linked("M", method))
        if breadth == Breadth.MANY_RECEIVERS:
            return self._guessed(path, method)
        self.facts.speculate(*self.step)
        returns: list[Path] = []
        rank = 0
        if breadth == Breadth.TWO_RECEIVERS:
            percent = self._percent(0) or EVEN
            returns, rest = self._if_receiver(path, method, 0, percent, ALL)
            if not rest:
                return returns
            path, rank, self.calls = rest, 1, self.calls * (ALL - percent) / ALL
            self.scope.add_gate(path)
        cls = self.facts.bind_receiver(*self.step, rank)
        self.scope.check(path, ops.HAS_CLASS, self.arguments[0], k=cls)
        return returns + self._selected(path, method, cls)

    def _guessed(self, path: Path, method: int) -> list[Path]:
        """Inline for the commonest of many receivers, and dispatch for the rest."""
        returns, guessed, left = [], [], ALL
        for rank in count():
            percent = self._percent(rank)
            calls = self.calls * percent / ALL
            if percent < LEAST_GUESSED_PERCENT or not is_worth_guessing(self.scope, calls):
                break
            self.builder.size += GUESS_SIZE
            returned, rest = self._if_receiver(path, method, rank, percent, left)
            returns += returned
            if not rest:
                return returns
            path, left = rest, left - percent
            guessed.append(self.facts.bind_receiver(*self.step, rank))
        for cls in guessed:
            self.scope.add_throwing(path, ops.SEEK_RECEIVER, k=cls)
        return returns + self._dispatched(path, linked("M", method))

    def _percent(self, rank: int) -> int:
        method, index = self.step
        return self.facts.advice(Probe.PROFILE_SHARE, method, over_step(rank, index))

    def _if_receiver(
        self, path: Path, method: int, rank: int, percent: int, left: int
    ) -> tuple[list[Path], Path | None]:
        """The call for one class, and the path for others. `left` percent of calls get here."""
        cls = self.facts.bind_receiver(*self.step, rank)
        test = self.builder.add(path, ops.HAS_CLASS, self.arguments[0], k=cls)
        matched, rest = self.builder.branch(path, test, min(ALL * percent // left, NEARLY_ALL))
        calls, self.calls = self.calls, self.calls * percent / ALL
        returns = []
        if matched:
            self.scope.add_gate(matched)
            returns = self._selected(matched, method, cls)
        self.calls = calls
        return returns, rest

    def _selected(self, path: Path, resolved: int, cls: int) -> list[Path]:
        return self._direct(path, self.facts.bind_method(Probe.TARGET, resolved, cls))

    def _dispatched(self, path: Path, resolved: Node) -> list[Path]:
        name = self.facts.name(resolved.k) if resolved.op is ops.LINKED else "a method handle"
        self.facts.remark("PrintInlining", self.scope.site().frames, f"{name} has many receivers")
        target = self.scope.add_throwing(path, ops.DISPATCH, resolved, self.arguments[0])
        return self._emit(path, ops.CALL, target)

    def _intrinsic(self, path: Path, method: int, row: Operation) -> list[Path]:
        if any(guard.fault is Fault.NULL_POINTER for guard in row.guards):
            self.scope.require_non_null(path, self.arguments[0])
        fast: Path | None = path
        slow = None
        if test := fast_path_test(row):
            holds = self.builder.add(path, test, *self.arguments)
            fast, slow = self.builder.branch(path, holds, NEARLY_ALL)
        returns = self._emit(slow, ops.CALL, linked("M", method)) if slow else []
        if fast:
            result = translate_intrinsic(self.scope, fast, method, row, self.arguments)
            returns += _giving(fast, result)
        return returns

    def _attempted(self, path: Path, method: int, attempt: Op) -> list[Path]:
        """The method is called only if the attempt gives zero or null."""
        result = self.builder.add(path, attempt, self.arguments[0])
        test = (ops.IS_NULL, result) if result.type == "L" else (OPS["if_icmpeq"], result, FALSE)
        branch = Node(ops.BRANCH, "", [self.builder.add(path, *test)], RARELY)
        slow, fast = self.builder.fork(path, branch, 2)
        return self._emit(slow, ops.CALL, linked("M", method)) + _giving(fast, result)

    def _direct(self, path: Path, method: int) -> list[Path]:
        number = self.facts.advice(Probe.INTRINSIC, method)
        if number and OPERATIONS[number].name not in PREFERS_BYTECODE:
            return self._intrinsic(path, method, OPERATIONS[number])
        if attempt := ATTEMPTS.get(self.facts.name(method)):
            return self._attempted(path, method, attempt)
        if self.facts.name(method) == REACHABILITY_FENCE:
            keep = Node(ops.KEEP, "", self.arguments, site=self.scope.site())
            return _giving(path, self.builder.append(path, keep))
        if (caller := known_caller(self.scope, method)) is not None:
            return _giving(path, self.builder.add(path, ops.OWNER_MIRROR, linked("M", caller)))
        if self.facts.name(method) in BOXERS and self.arguments[0].type != "L":
            return self._boxed(path, method)
        return self._inlined_or_called(path, method)

    def _boxed(self, path: Path, method: int) -> list[Path]:
        cls = self.facts.bind_class(Probe.OWNER, method)
        returns = self._inlined_or_called(path, method)
        if not returns:
            return []
        # One node for all of them, so that a box from the cache and a new one count as the same.
        live, site = members(self.scope.code.live_across(self.scope.index)), self.scope.site()
        path = self.builder.join(returns, (RESULT, *live), site)
        box = Node(ops.BOXED, "L", [path.slots[RESULT], *self.arguments], cls, site=site)
        return _giving(path, self.builder.append(path, box))

    def _inlined_or_called(self, path: Path, method: int) -> list[Path]:
        if flow := body_to_inline(self.scope, method, self.calls, self.arguments):
            return self._inlined(path, method, flow)[0]
        returns: list[Path] = []
        if flow := base_cases_to_inline(self.scope, method, self.calls):
            returns, rest = self._inlined(path, method, flow)
            if not rest:
                return returns
            live = members(self.scope.code.live[self.scope.index])
            path = self.builder.join(rest, live, self.scope.site())
        if method == ROOT and not self.facts.request.osr_step:
            return returns + self._emit(path, ops.RECURSE)
        return returns + self._emit(path, ops.CALL, linked("M", method))

    def _inlined(self, path: Path, method: int, flow: Flow) -> tuple[list[Path], list[Path]]:
        """The paths that return, and those that come to a block which the flow leaves out."""
        slots, state = path.slots, path.state
        callee = Scope(self.builder, method, flow, self.calls, self.scope, slots)
        path.slots = dict(enumerate(self.arguments))
        self.translate_body(callee, path)
        for returned in callee.returns:
            returned.slots = slots | {RESULT: returned.slots[RESULT]}
            # A state from inside the callee is larger than a new one.
            returned.state = state if returned.state is state else None
        rest = [left for paths in callee.arrivals.values() for left in paths]
        for left in rest:
            left.slots, left.state = dict(slots), state
        return callee.returns, rest

    def _emit(self, path: Path, op: Op, *target: Node) -> list[Path]:
        scope = self.scope
        node = Node(op, self.type, [*target, *self.arguments], site=scope.site())
        node.is_caught = scope.has_compiled_handler()
        node.state = None if node.is_caught else scope.throw_state(path.slots)
        self.builder.append(path, node)
        if not node.is_caught:
            return _giving(path, node)
        test = Node(ops.BRANCH, "", [self.builder.add(path, ops.IS_PENDING)])
        thrown, returned = self.builder.fork(path, test, 2)
        scope.throw(thrown, self.builder.add(thrown, ops.PENDING))
        return _giving(returned, node)


def _giving(path: Path, result: Node) -> list[Path]:
    path.slots[RESULT] = result
    return [path]
