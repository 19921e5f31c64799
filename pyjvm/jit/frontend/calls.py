"""Translates a call: finds its targets, guards what that assumes, and inlines or calls them."""

from collections.abc import Callable
from dataclasses import dataclass

from pyjvm.jit import operations as ops
from pyjvm.jit.frontend.accesses import constant
from pyjvm.jit.frontend.builder import Path
from pyjvm.jit.frontend.inlining import body_to_inline, calls_through
from pyjvm.jit.frontend.intrinsics import translate_intrinsic
from pyjvm.jit.frontend.scope import Scope
from pyjvm.jit.ir import NULL, Node, linked
from pyjvm.jit.operations import OPS, Op
from pyjvm.jit.request import ROOT, RefusedError
from pyjvm.opcodes.model import Kind
from pyjvm.opcodes.operations import OPERATIONS
from pyjvm.tiering.protocol import Breadth, Probe

RESULT = -1  # the slot in which a path carries a call's result
REACHABILITY_FENCE = "java/lang/ref/Reference::reachabilityFence"
# Closing a shared arena waits only for accesses under way, so each must read its state anew.
SESSION_CHECK = "jdk/internal/foreign/MemorySessionImpl::checkValidStateRaw"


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
            self.facts.bind_method(Probe.CALLEE, *self.step)
            return _giving(path, translate_intrinsic(self.scope, path, row, self.arguments))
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
        elif self.facts.advice(Probe.IS_VIRTUAL, *self.step):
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
        if kind == "to_native":
            raise RefusedError("it calls a foreign function")
        holder = self.arguments[0] if kind == "basic" else self.arguments.pop()
        if holder.op is ops.LINKED and self.facts.peek(Probe.ENTRY_POINT, holder.k):
            method = self.facts.bind_method(Probe.ENTRY_POINT, holder.k)
            if kind == "to_virtual":
                return self._virtual(path, method, Breadth.MANY_RECEIVERS)
            return self._direct(path, method)
        op = ops.HANDLE_TARGET if kind == "basic" else ops.MEMBER_TARGET
        target = self.builder.add(path, op, holder)
        if kind == "to_virtual":
            return self._dispatched(path, target)
        return self._emit(path, ops.CALL, target)

    def _virtual(self, path: Path, method: int, breadth: int) -> list[Path]:
        receiver = self.arguments[0]
        exact = path.known.exact_class(receiver)
        if exact is not None and self.facts.peek(Probe.TARGET, method, exact):
            return self._selected(path, method, exact)
        if breadth not in (Breadth.ONE_RECEIVER, Breadth.TWO_RECEIVERS) or exact is not None:
            return self._dispatched(path, linked("M", method))
        self.facts.speculate(*self.step)
        returns = []
        if breadth == Breadth.TWO_RECEIVERS:
            self.calls /= 2
            cls = self.facts.bind_receiver(*self.step, 1)
            test = self.builder.add(path, ops.HAS_CLASS, receiver, k=cls)
            second, first = self.builder.branch(path, test)
            returns = self._selected(second, method, cls) if second else []
            if not first:
                return returns
            path = first
        cls = self.facts.bind_receiver(*self.step, 0)
        self.scope.check(path, ops.HAS_CLASS, receiver, k=cls)
        return returns + self._selected(path, method, cls)

    def _selected(self, path: Path, resolved: int, cls: int) -> list[Path]:
        return self._direct(path, self.facts.bind_method(Probe.TARGET, resolved, cls))

    def _dispatched(self, path: Path, resolved: Node) -> list[Path]:
        name = self.facts.name(resolved.k) if resolved.op is ops.LINKED else "a method handle"
        self.facts.remark("PrintInlining", self.scope.site().frames, f"{name} has many receivers")
        target = self.scope.add_throwing(path, ops.DISPATCH, resolved, self.arguments[0])
        return self._emit(path, ops.CALL, target)

    def _direct(self, path: Path, method: int) -> list[Path]:
        if self.facts.name(method) == REACHABILITY_FENCE:
            keep = Node(ops.KEEP, "", self.arguments, site=self.scope.site())
            return _giving(path, self.builder.append(path, keep))
        if self.facts.name(method) == SESSION_CHECK:
            self.builder.add(path, ops.FENCE)
        if not (flow := body_to_inline(self.scope, method, self.calls)):
            if method == ROOT and not self.facts.request.osr_step:
                return self._emit(path, ops.RECURSE)
            return self._emit(path, ops.CALL, linked("M", method))
        slots, state = path.slots, path.state
        callee = Scope(self.builder, method, flow, self.calls, self.scope, slots)
        path.slots = dict(enumerate(self.arguments))
        self.translate_body(callee, path)
        for returned in callee.returns:
            returned.slots = slots | {RESULT: returned.slots[RESULT]}
            # A state from inside the callee is larger than a new one.
            returned.state = state if returned.state is state else None
        return callee.returns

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
