"""Partial escape analysis: an object exists only as its fields until something needs it whole.

Loads, stores, type tests and locks on such a virtual object vanish, and frame states describe
it, so that deoptimisation can make it. It is allocated where it first escapes, on that path
alone. What a loop does to an object is learned by trying: an attempt changes nothing in the
graph until one has got through without learning anything.
"""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from pyjvm.jit import operations as ops
from pyjvm.jit.ir import (
    FALSE,
    NULL,
    OFFSET_MASK,
    TRUE,
    Block,
    Graph,
    Node,
    RemovedObject,
    Site,
    State,
    make,
    number,
    phi,
    virtual,
)
from pyjvm.jit.knowledge import SAME_OBJECT, Knowledge
from pyjvm.jit.operations import OPS, Effect
from pyjvm.jit.request import Facts

MAX_ARRAY_LENGTH = 16
MAX_ATTEMPTS = 12
_NARROWING = {"B": "i2b", "C": "i2c", "S": "i2s"}

_Place = tuple[str, int]  # the storage, and a field's `k` or an element's index


class _Virtual(NamedTuple):
    fields: dict[_Place, Node]  # never changed once it is in use
    locks: int = 0

    def get(self, place: _Place) -> Node:
        return self.fields.get(place) or number(place[0] if place[0] in "JFDL" else "I", 0)


# For each allocation: its fields so far, or the node that has since made it.
_Objects = dict[Node, _Virtual | Node]


@dataclass
class _Lessons:
    """What earlier attempts found out."""

    pinned: set[Node] = field(default_factory=set)  # allocations that stay where they are
    escaping: set[tuple[Block, Node]] = field(default_factory=set)  # in the loop with that header
    varying: dict[tuple[Block, Node, _Place], None] = field(default_factory=dict)
    # For a loop's phi: an allocation that stands for whichever object it holds.
    carried: dict[Node, Node] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.pinned) + len(self.escaping) + len(self.varying)


def _is_candidate(node: Node) -> bool:
    if node.op is ops.NEW_ARRAY:
        length = node.inputs[0]
        is_small = length.op is ops.NUMBER and 0 <= length.k <= MAX_ARRAY_LENGTH
        return is_small and not node.site.catches_errors
    return node.op is ops.NEW and not node.site.catches_errors


def _place_of(node: Node, inputs: list[Node]) -> _Place | None:
    if node.op.family == "field":
        return node.op.storage, node.k
    if node.op.family == "element" and inputs[1].op is ops.NUMBER:
        # Its bounds check stays, so nothing gets past an index that is out of range.
        return node.op.storage, inputs[1].k
    return None


class _Attempt:
    """One pass over the graph, in order."""

    def __init__(self, facts: Facts, lessons: _Lessons) -> None:
        self.known, self.lessons = Knowledge(facts), lessons
        self.removes_locks = facts.request.is_on("EliminateLocks", default=True)
        self.made: dict[Node, list[Node]] = {}  # for each virtual object, its allocations
        self.aliases: dict[Node, Node] = {}
        self.nodes: dict[Block, list[Node]] = {}  # without terminators
        self.phis: dict[Block, list[Node]] = {}
        self.exits: dict[Block, _Objects] = {}
        self.edits: dict[Node, tuple[list[Node], State | None]] = {}
        self.dissolved: set[Node] = set()  # phis that carry virtual objects
        self.unfinished: dict[Node, Node] = {}
        self.parents: set[Node] = set()  # virtual while a recursive call gave an object
        self.at_headers: dict[Block, _Objects] = {}
        self.states: dict[State, State] = {}  # translated since the objects last changed

    def run(self, graph: Graph) -> None:
        for block in graph.blocks:
            self.nodes[block], self.phis[block] = [], []
            self.exits[block] = self._enter(block) if block.predecessors else {}
            self.states = {}
            for node in block.nodes:
                self._visit(block, node)
            for successor in block.successors:
                if successor in self.at_headers:
                    self._close_loop(block, successor)
        if self.dissolved:
            self._check_dissolved()

    def _check_dissolved(self) -> None:
        """An object that a phi has taken over has that phi as its value, which nothing may use."""
        used = {value for inputs, _ in self.edits.values() for value in inputs}
        used.update(*(state.values for _, state in self.edits.values() if state))
        for nodes in (*self.nodes.values(), *self.phis.values()):
            used.update(*(node.inputs for node in nodes if node not in self.edits))
        self.lessons.pinned.update(self.lessons.carried[merge] for merge in used & self.dissolved)

    def commit(self, graph: Graph) -> None:
        for node, (inputs, state) in self.edits.items():
            node.inputs, node.state = inputs, state
        for block in graph.blocks:
            block.nodes = [*self.nodes[block], block.nodes[-1]]
            block.phis = [merge for merge in block.phis if merge not in self.dissolved]
            block.phis += self.phis[block]

    def _resolve(self, value: Node) -> Node:
        return self.aliases.get(value, value)

    def _real(self, block: Block, value: Node, site: Site | None = None) -> Node:
        """The value as a node that exists at the end of what the block has so far."""
        objects = self.exits[block]
        if not isinstance(entry := objects.get(value, value), _Virtual):
            return entry
        # A failure there would have to run handlers, with objects that cannot be had.
        if entry.locks or (site or block.nodes[-1].site).is_covered:
            self.lessons.pinned.add(value)
        # Made late, each node of a tree would lie behind its children, against the order of walks.
        if value in self.parents and any(storage == "L" for storage, _ in entry.fields):
            self.lessons.pinned.add(value)
        self.states = {}
        made = objects[value] = replace(value, state=None)
        self.made[value].append(made)
        self.unfinished[made] = value
        contents = {place: self._real(block, v, site) for place, v in entry.fields.items()}
        # No object of a cycle can be made after all that it refers to.
        self.lessons.pinned.update(filter(None, map(self.unfinished.get, contents.values())))
        del self.unfinished[made]
        nodes = self.nodes[block]
        nodes.append(made)
        for (storage, at), content in contents.items():
            if value.op is ops.NEW:
                nodes.append(make(OPS[f"initialize_field_{storage}"], made, content, k=at))
            elif 0 <= at < value.inputs[0].k:
                op = OPS[f"initialize_element_{storage}"]
                nodes.append(make(op, made, number("I", at), content))
        nodes.append(make(ops.PUBLISH, made))
        return made

    def _visit(self, block: Block, node: Node) -> None:
        objects = self.exits[block]
        inputs = [self._resolve(value) for value in node.inputs]
        if _is_candidate(node) and node not in self.lessons.pinned:
            objects[node], self.made[node] = _Virtual({}), []
            return
        has_virtual = any(isinstance(objects.get(value), _Virtual) for value in inputs)
        if has_virtual and self._virtualize(block, node, inputs):
            return
        inputs = [self._real(block, value, node.site) for value in inputs]
        self.edits[node] = inputs, node.state and self._describe(objects, node.state)
        if node.op is ops.RECURSE and node.type == "L":
            self.parents.update(a for a, entry in objects.items() if isinstance(entry, _Virtual))
        if node.op.effect is not Effect.TERMINATOR:
            self.nodes[block].append(node)

    def _virtualize(self, block: Block, node: Node, inputs: list[Node]) -> bool:
        """Do what the node would do to a virtual object, if that is possible."""
        objects, op, holder = self.exits[block], node.op, inputs[0]
        if op is SAME_OBJECT:
            if any(objects.get(value) is merge for value in inputs for merge in self.dissolved):
                return False  # the phi that took it over may still hold it
            self.aliases[node] = TRUE if holder is inputs[1] else FALSE
            return True
        if not isinstance(entry := objects.get(holder), _Virtual):
            return False
        if place := _place_of(node, inputs):
            if op.gives:
                self.aliases[node] = entry.get(place)
                return True
            value = self._narrowed(block, op.storage, inputs[-1])
            objects[holder] = entry._replace(fields=entry.fields | {place: value})
        elif (op is ops.LOCK and self.removes_locks) or (op is ops.UNLOCK and entry.locks):
            objects[holder] = entry._replace(locks=entry.locks + (1 if op is ops.LOCK else -1))
        elif op is ops.UNIQUE:
            inputs[0] = NULL  # its class already exists, so any such test will do
            return False
        elif result := self.known.of_object(replace(node, inputs=inputs)):
            self.aliases[node] = result
        elif op is not ops.PUBLISH:
            return False
        self.states = {}
        return True

    def _narrowed(self, block: Block, storage: str, value: Node) -> Node:
        if storage not in "ZBCS" or value in (FALSE, TRUE):
            return value
        is_boolean = storage == "Z"
        node = (
            make(OPS["iand"], value, TRUE) if is_boolean else make(OPS[_NARROWING[storage]], value)
        )
        self.nodes[block].append(node)
        return node

    def _describe(self, objects: _Objects, state: State) -> State:
        """The state with its virtual objects spelled out."""
        if state in self.states:
            return self.states[state]
        numbers: dict[Node, int] = {}
        values, removed = [self._resolve(value) for value in state.values], []
        for position, value in enumerate(values):  # which grows
            entry = objects.get(value, value)
            if isinstance(entry, _Virtual) and value not in numbers:
                numbers[value] = len(numbers)
                length = value.inputs[0].k if value.inputs else -1
                fields = {p: v for p, v in entry.fields.items() if length < 0 or 0 <= p[1] < length}
                places = tuple((storage, at & OFFSET_MASK) for storage, at in fields)
                removed.append(RemovedObject(value.k, length, entry.locks, places))
                values += fields.values()
            values[position] = virtual(numbers[value]) if isinstance(entry, _Virtual) else entry
        self.states[state] = State(state.frames, values, tuple(removed), state.is_hoisted)
        return self.states[state]

    def _enter(self, block: Block) -> _Objects:
        sources = [source for source in block.predecessors if source in self.exits]
        is_header = len(sources) < len(block.predecessors)
        for merge in block.phis:
            if is_header and self._dissolve(sources[0], block, merge):
                continue
            values = zip(sources, map(self._resolve, merge.inputs), strict=False)
            inputs = [self._real(source, value) for source, value in values]
            self.edits[merge] = inputs + merge.inputs[len(inputs) :], None
        if is_header:
            return self._open_loop(sources[0], block)
        return self._merge(block) if len(sources) > 1 else dict(self.exits[sources[0]])

    def _dissolve(self, preheader: Block, header: Block, merge: Node) -> bool:
        """Let a phi carry a virtual object, as in `sum = sum.plus(x)`."""
        objects, first = self.exits[preheader], self._resolve(merge.inputs[0])
        entry = objects.get(first)
        if not isinstance(entry, _Virtual) or entry.locks or first.op is not ops.NEW:
            return False
        carried = self.lessons.carried.setdefault(merge, replace(first))
        if carried in self.lessons.pinned or (header, carried) in self.lessons.escaping:
            return False
        self.dissolved.add(merge)
        self.aliases[merge], self.made[carried] = carried, self.made[first]
        objects[carried], objects[first] = entry, merge
        return True

    def _carry(self, latch: Block, header: Block, merge: Node, value: Node) -> None:
        objects, carried = self.exits[latch], self.aliases[merge]
        if value is carried:
            return
        entry, is_new = objects.get(value), value not in self.at_headers[header]
        if isinstance(entry, _Virtual) and is_new and (value.op, value.k) == (ops.NEW, carried.k):
            objects[carried], objects[value] = entry, merge
        else:
            self.lessons.pinned.add(carried)

    def _merge(self, block: Block) -> _Objects:
        sources = block.predecessors
        shared = [a for a in self.exits[sources[0]] if all(a in self.exits[s] for s in sources)]
        size = -1
        while size != (size := sum(len(self.nodes[source]) for source in sources)):
            self.phis[block] = []
            merged = {allocation: self._merge_object(block, allocation) for allocation in shared}
        return merged

    def _merge_object(self, block: Block, allocation: Node) -> _Virtual | Node:
        def merge(values: list[Node]) -> Node:
            if len(set(values)) == 1:
                return values[0]
            self.phis[block].append(phi(list(map(self._real, block.predecessors, values))))
            return self.phis[block][-1]

        entries = [self.exits[source][allocation] for source in block.predecessors]
        if all(entry is entries[0] for entry in entries):
            return entries[0]
        virtuals = [entry for entry in entries if isinstance(entry, _Virtual)]
        if len(virtuals) < len(entries) or len({entry.locks for entry in virtuals}) > 1:
            return merge([self._real(source, allocation) for source in block.predecessors])
        places = {place: None for entry in virtuals for place in entry.fields}
        fields = {place: merge([entry.get(place) for entry in virtuals]) for place in places}
        return _Virtual(fields, virtuals[0].locks)

    def _open_loop(self, preheader: Block, header: Block) -> _Objects:
        before = self.exits[preheader]
        varying = [(a, place) for h, a, place in self.lessons.varying if h is header]
        for allocation in before:
            if (header, allocation) in self.lessons.escaping:
                self._real(preheader, allocation)
        for allocation, place in varying:
            if isinstance(entry := before.get(allocation), _Virtual):
                self._real(preheader, entry.get(place))
        objects = dict(before)
        for allocation, place in varying:
            if isinstance(entry := objects.get(allocation), _Virtual):
                merge = phi([self._real(preheader, entry.get(place))] * len(header.predecessors))
                self.phis[header].append(merge)
                objects[allocation] = entry._replace(fields=entry.fields | {place: merge})
        self.at_headers[header] = dict(objects)
        return objects

    def _close_loop(self, latch: Block, header: Block) -> None:
        edge, objects = header.predecessors.index(latch), self.exits[latch]
        for merge in sorted(header.phis, key=self.dissolved.__contains__):
            value = self._resolve(merge.inputs[edge])
            if merge in self.dissolved:
                self._carry(latch, header, merge, value)
            else:
                self.edits[merge][0][edge] = self._real(latch, value)
        virtuals = {a: e for a, e in self.at_headers[header].items() if isinstance(e, _Virtual)}
        for allocation, first in virtuals.items():
            if isinstance(last := objects[allocation], _Virtual):
                for place in first.fields | last.fields:
                    if first.get(place) in self.phis[header]:
                        first.get(place).inputs[edge] = self._real(latch, last.get(place))
                    elif first.get(place) is not last.get(place):
                        self.lessons.varying[header, allocation, place] = None
        for allocation, first in virtuals.items():
            last = objects[allocation]
            if not isinstance(last, _Virtual) or last.locks != first.locks:
                self.lessons.escaping.add((header, allocation))


def _report(graph: Graph, facts: Facts, made: dict[Node, list[Node]]) -> None:
    for node in graph.nodes():
        if node.op.effect is Effect.ALLOCATE:
            fate = "made where it is needed whole" if made.get(node) else "replaced by its fields"
            fate = fate if node in made else "stays"
            facts.remark("PrintEscapeAnalysis", node.site.frames, f"allocation: {fate}")


def replace_allocations(graph: Graph, facts: Facts) -> None:
    """Leave the graph as it is if no attempt settles."""
    if not any(map(_is_candidate, graph.nodes())):
        _report(graph, facts, {})
        return
    lessons = _Lessons()
    for _ in range(MAX_ATTEMPTS):
        learned, attempt = len(lessons), _Attempt(facts, lessons)
        attempt.run(graph)
        if len(lessons) == learned:
            _report(graph, facts, attempt.made)
            attempt.commit(graph)
            return
