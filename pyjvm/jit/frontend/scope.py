"""One activation of a method in the graph: its frame states, checks, jumps and handlers."""

import math
from dataclasses import dataclass, field

from pyjvm.jit import operations as ops
from pyjvm.jit.frontend.builder import Builder, Path
from pyjvm.jit.frontend.catching import first_catcher, ignores_exception
from pyjvm.jit.frontend.flow import Flow, Place
from pyjvm.jit.frontend.gates import LoopEntry
from pyjvm.jit.frontend.register_code import members
from pyjvm.jit.ir import NOWHERE, NULL, Block, Frame, Node, Site, State, phi
from pyjvm.jit.operations import Op
from pyjvm.jit.request import over_step
from pyjvm.opcodes.model import Fault
from pyjvm.tiering.protocol import Limit, Probe

# A hoisted check may also fail because the profile has grown, so one failure proves nothing.
HOISTING_ATTEMPTS = 2


@dataclass
class Scope:
    """The root method or an inlined call. `place` and `index` follow the translation."""

    builder: Builder
    method: int
    flow: Flow
    calls: float  # an estimate of how often it has run in this context
    caller: "Scope | None" = None
    caller_slots: dict[int, Node] = field(default_factory=dict)
    index: int = 0
    arrivals: dict[Place, list[Path]] = field(default_factory=dict)
    returns: list[Path] = field(default_factory=list)
    _headers: dict[Place, tuple[Block, list[int]]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.facts, self.code, self.place = self.builder.facts, self.flow.code, self.flow.entry
        self.outer_state, self.outer_site = State((), []), NOWHERE
        if caller := self.caller:
            live = caller.code.live_across(caller.index)
            self.outer_state = caller.state_of(self.caller_slots, caller.index, live)
            self.outer_site = caller.site()

    @property
    def marks(self) -> int:
        """Of its method."""
        return self.facts.advice(Probe.METHOD_TRAITS, self.method) >> Limit.MARKS_SHIFT

    def site(self) -> Site:
        """Of the current step."""
        frames, is_covered, catches_errors = self.outer_site
        for number, _ in self.code.covering(self.index):
            is_covered = True
            catches_errors |= bool(self.facts.peek(Probe.CATCHES_ERRORS, self.method, number))
        here = self.method, self.code.steps[self.index].bci
        return Site((here, *frames), is_covered, catches_errors)

    def state_of(self, slots: dict[int, Node], index: int, live: int) -> State:
        """This frame at a step, within its callers."""
        frame = Frame(self.method, index, members(live))
        values = [slots[slot] for slot in frame.slots]
        return State((*self.outer_state.frames, frame), self.outer_state.values + values)

    def resume_state(self, path: Path) -> State:
        """From which the interpreter will come to the current step."""
        path.state = path.state or self.state_of(path.slots, self.index, self.code.live[self.index])
        return path.state

    def throw_state(self, slots: dict[int, Node]) -> State | None:
        """For the interpreter to look for a handler; None if the whole unit has none."""
        if self.code.catchers[self.index]:
            for target in self.code.catchers[self.index]:
                self.speculate_unreached(target)
            return self.state_of(slots, self.index, self.code.live_in_handlers(self.index))
        return self.caller.throw_state(self.caller_slots) if self.caller else None

    def speculate_unreached(self, index: int) -> None:
        """Note that the code traps where the step has never run."""
        if not self.flow.breadths[index]:
            self.facts.speculate(self.method, index)

    def add_gate(self, path: Path) -> None:
        """Before the current step takes facts, unless the block has a gate."""
        if path.gate.block is not path.block:
            live = self.code.live[self.index]
            self.builder.add_gate(path, path.state or self.state_of(path.slots, self.index, live))

    def guard(self, path: Path, condition: Node, holds: bool = True) -> None:
        """Leave for the interpreter unless the condition is as expected."""
        if path.known.outcome(condition) != holds:
            node = Node(ops.GUARD, "", [condition], holds, self.resume_state(path))
            self.builder.append(path, node)

    def check(self, path: Path, op: Op, *inputs: Node, k: int = 0, holds: bool = True) -> None:
        """The same with a new condition."""
        self.guard(path, self.builder.add(path, op, *inputs, k=k), holds)

    def require_non_null(self, path: Path, value: Node) -> None:
        """The check that comes before any use of an object."""
        if not path.known.is_non_null(value):
            is_null = self.builder.add(path, ops.IS_NULL, value)
            self.require(path, Fault.NULL_POINTER, is_null, holds=False)

    def require(self, path: Path, fault: Fault, condition: Node, holds: bool = True) -> None:
        """A guard, or a branch to a handler that has run and has no use for the exception."""
        catcher = self._ignoring_handler(fault, path.slots)
        if not catcher or path.known.outcome(condition) is not None:
            self.guard(path, condition, holds)
            return
        scope, slots, target = catcher
        ways = self.builder.branch(path, condition)
        passed, failed = ways if holds else reversed(ways)
        assert passed and failed
        failed.slots = slots | {scope.code.exception_slot: NULL}
        scope.jump(failed, target)
        path.block, path.known = passed.block, passed.known

    def _ignoring_handler(
        self, fault: Fault, slots: dict[int, Node]
    ) -> "tuple[Scope, dict[int, Node], int] | None":
        catch_types = self.facts.text(Probe.CATCH_TYPES, self.method)
        if not (catcher := first_catcher(self.code, catch_types, self.index, fault)):
            return self.caller._ignoring_handler(fault, self.caller_slots) if self.caller else None
        target, is_expected = catcher
        is_usable = is_expected and self.flow.is_compiled_handler(self.index, target)
        return (self, slots, target) if is_usable and ignores_exception(self.code, target) else None

    def trap(self, path: Path, state: State | None = None) -> None:
        """End the path by leaving for the interpreter."""
        path.block.nodes.append(Node(ops.DEOPTIMIZE, "", [], 0, state or self.resume_state(path)))

    def add_throwing(self, path: Path, op: Op, *inputs: Node, k: int = 0) -> Node:
        """Add a node whose exceptions are too rare for compiled handlers."""
        node = Node(op, op.gives, list(inputs), k, self.throw_state(path.slots), self.site())
        return self.builder.append(path, node)

    def has_compiled_handler(self) -> bool:
        """Whether an exception from the current step may be caught in compiled code."""
        targets = self.code.catchers[self.index]
        return any(self.flow.is_compiled_handler(self.index, target) for target in targets) or bool(
            self.caller and self.caller.has_compiled_handler()
        )

    def throw(self, path: Path, exception: Node) -> None:
        """End a path on which the exception is pending."""
        builder = self.builder
        if not self.has_compiled_handler():
            if state := self.throw_state(path.slots):
                self.trap(path, state)
            else:
                path.block.nodes.append(Node(ops.RETURN, "", [], site=self.site()))
            return
        for number, handler in self.code.covering(self.index):
            state, caught, passed = self.throw_state(path.slots), path, None
            is_known = not handler.catch_type or self.facts.peek(
                Probe.CATCH_CLASS, self.method, number
            )
            if handler.catch_type and is_known:
                builder.add_gate(path, state)
                cls = self.facts.bind_class(Probe.CATCH_CLASS, self.method, number)
                test = builder.add(path, ops.INSTANCE_OF, exception, k=cls)
                matched, passed = builder.branch(path, test)
                if not matched:
                    continue
                caught = matched
            if is_known and self.flow.is_compiled_handler(self.index, handler.target):
                unwinding = builder.add(caught, ops.IS_UNWINDING)
                builder.append(caught, Node(ops.GUARD, "", [unwinding], False, state))
                builder.add(caught, ops.SET_PENDING, NULL)
                caught.slots[self.code.exception_slot] = exception
                self.jump(caught, handler.target)
            else:
                self.trap(caught, state)
            if not passed:
                return
            path = passed
        if self.caller:
            path.slots = dict(self.caller_slots)
            self.caller.throw(path, exception)
        else:
            path.block.nodes.append(Node(ops.RETURN, "", [], site=self.site()))

    def jump(self, path: Path, target: int) -> None:
        """End a path by going to a step."""
        self.builder.await_facts(path)
        place = self.flow.follow(self.place, target)
        if not self.flow.is_reached(target):
            self.speculate_unreached(target)
            self.trap(path, path.state or self.state_of(path.slots, target, self.code.live[target]))
        elif place in self._headers:
            header, varying = self._headers[place]
            self.builder.goto(path, header, self.site())
            for slot, merge in zip(varying, header.phis, strict=True):
                merge.inputs.append(path.slots[slot])
        else:
            self.arrivals.setdefault(place, []).append(path)

    def enter(self, place: Place, paths: list[Path]) -> Path:
        """Start on a block."""
        self.place, self.index = place, place[0]
        live, site = self.code.live[self.index], self.site()
        path = self.builder.join(paths, members(live), site)
        if place not in self.flow.loops:
            return path
        self.add_gate(path)
        failure = over_step(self.facts.advice(Probe.METHOD_FINGERPRINT, self.method), self.index)
        if self.facts.request.failures.count(failure) < HOISTING_ATTEMPTS:
            state = self.state_of(path.slots, self.index, live)
            path.block.nodes.append(Node(ops.LOOP_ENTRY, "", [], 0, state))
        header, varying = self.builder.new_block(), list(members(live & self.flow.loops[place]))
        self.builder.goto(path, header, site)
        header.phis = [phi([path.slots[slot]]) for slot in varying]
        self._headers[place] = header, varying
        self.builder.loop_entries[header] = LoopEntry(path.gate, self._turns_per_call())
        path.known.memory = {}
        slots = path.slots | dict(zip(varying, header.phis, strict=True))
        return Path(header, path.known, slots, path.gate)

    def _turns_per_call(self) -> float:
        calls = self.facts.advice(Probe.INVOCATIONS, self.method)
        return self.facts.advice(Probe.BACK_EDGES, self.method) / calls if calls else math.inf
