"""IR to C, in the terms of include/compiled.h. Of a class file, only numbers and symbols get in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pyjvm.jit import operations as ops
from pyjvm.jit.frontend.translation import parameter_types
from pyjvm.jit.ir import OFFSET_MASK, Block, Graph, Node, Site, State
from pyjvm.jit.metadata import Words
from pyjvm.jit.operations import Effect
from pyjvm.jit.request import ROOT, Facts
from pyjvm.jit.symbols import symbol_name
from pyjvm.opcodes import model
from pyjvm.opcodes.operations import STORAGE
from pyjvm.tiering.protocol import Limit, Probe

C_TYPES = model.C_TYPES | {"M": "Method *"}
_UNWIND = "return 0;"


@dataclass
class Function:
    """A unit as C. The text may be placed at any index of a module."""

    text: str
    words: list[int]
    slot_count: int
    fields: set[tuple[str, int]]  # the C type and the offset of each that it uses


def _literal(node: Node) -> str:
    if node.op is ops.LINKED:
        return f"(({C_TYPES[node.type]})LINK[{node.k}])"
    if node.type == "I" and abs(node.k) < 2**31:
        return str(node.k) if node.k >= 0 else f"({node.k})"
    return f"from_bits_{node.type}({node.k % 2**64:#x}ul)"


class _Emitter:
    def __init__(self, graph: Graph, facts: Facts) -> None:
        self.graph, self.facts, self.words = graph, facts, Words()
        self.labels = {block: f"b{i}" for i, block in enumerate(graph.blocks)}
        valued = (n for n in graph.nodes() if n.type and not n.op.is_condition)
        self.variables = {node: f"v{i}" for i, node in enumerate(valued)}
        self.exits: dict[State, str] = {}
        self.exit_code: dict[str, str] = {}  # each text, and its label
        self.passed_count = 1
        self.fields: set[tuple[str, int]] = set()

    def value(self, node: Node) -> str:
        if name := self.variables.get(node):
            return name
        return f"({self.expand(node)})" if node.op.is_condition else _literal(node)

    def bits(self, node: Node) -> str:
        return f"to_bits_{node.type}({self.value(node)})"

    def expand(self, node: Node) -> str:
        op, k, inputs = node.op, node.k, [self.value(value) for value in node.inputs]
        if op.family == "field":
            k &= OFFSET_MASK
            self.fields.add((STORAGE[op.storage][0], k))
        if op in (ops.INSTANCE_OF, ops.CASTABLE):
            return op.template.format(*inputs, k=k, depth=self.facts.advice(Probe.DEPTH, k))
        if not op.throws:
            return op.template.format(*inputs, k=k, result=self.variables.get(node))
        return op.template.format(
            *inputs,
            k=k,
            all=", ".join(inputs),
            result=self.variables.get(node),
            site=self.words.add_site(node.site),
            failed=self.leave(node.state),
            size=self.facts.advice(Probe.INSTANCE_SIZE, k),
            shift=self.facts.advice(Probe.ELEMENT_SHIFT, k),
        )

    def leave(self, state: State | None) -> str:
        """A statement that deoptimises or, without a state, passes an exception on."""
        if not state:
            return _UNWIND
        if state not in self.exits:
            offset, values = self.words.add_exit(state)
            self.passed_count = max(self.passed_count, len(values))
            stores = "".join(f"passed[{i}] = {self.bits(v)}; " for i, v in enumerate(values))
            text = f"{stores}exit = {offset}; goto deoptimize;"
            self.exits[state] = self.exit_code.setdefault(text, f"x{len(self.exit_code)}")
        return f"goto {self.exits[state]};"

    def call(self, node: Node) -> str:
        arguments = node.inputs[node.op is ops.CALL :]
        callee = "SELF"
        if node.op is ops.CALL:
            callee = f"ENTRY({self.value(node.inputs[0])}, Thread *{', u64' * len(arguments)})"
        call = f"{callee}({', '.join(['t', *map(self.bits, arguments)])})"
        text = f"SITE({self.words.add_site(node.site)}, {call})"
        if node.type:
            text = f"{self.variables[node]} = from_bits_{node.type}({text})"
        check = "" if node.is_caught else f" if (UNLIKELY(t->pending)) {self.leave(node.state)}"
        return f"{text};{check}"

    def jump(self, block: Block, target: Block) -> str:
        """Phis take their values all at once."""
        edge = target.predecessors.index(block)
        moves = [(m, m.inputs[edge]) for m in target.phis if m.inputs[edge] is not m]
        reads = (f"{C_TYPES[m.type]} p{i} = {self.value(v)};" for i, (m, v) in enumerate(moves))
        writes = (f"{self.variables[m]} = p{i};" for i, (m, _) in enumerate(moves))
        return " ".join(["{", *reads, *writes, f"goto {self.labels[target]}; }}"])

    def terminator(self, block: Block, node: Node) -> str:
        targets = [f"goto {self.labels[successor]};" for successor in block.successors]
        match node.op:
            case ops.GOTO:
                return self.jump(block, block.successors[0])
            case ops.BRANCH:
                test = self.value(node.inputs[0])
                test = f"CHANCE({test}, {node.k / 100})" if node.k else test
                return f"if ({test}) {targets[0]} else {targets[1]}"
            case ops.SWITCH:
                labels = ["default", *(f"case {key.k}" for key in node.inputs[1:])]
                cases = " ".join(map("{}: {}".format, labels, targets))
                return f"switch ({self.value(node.inputs[0])}) {{ {cases} }}"
            case ops.RETURN if node.inputs:
                return f"return {self.bits(node.inputs[0])};"
        return self.leave(node.state)

    def statement(self, block: Block, node: Node) -> str:
        op = node.op
        if op.effect is Effect.TERMINATOR:
            return self.terminator(block, node)
        if op is ops.GUARD:
            failure = "!" * node.k + self.value(node.inputs[0])
            return f"if (UNLIKELY({failure})) {self.leave(node.state)}"
        if op is ops.PARAMETER:
            bits = f"slots[{node.k}]" if self.facts.request.osr_step else f"a{node.k}"
            return f"{self.variables[node]} = from_bits_{node.type}({bits});"
        if op in (ops.CALL, ops.RECURSE):
            return self.call(node)
        if op.is_condition or not op.template:
            return ""
        if node.type and not op.throws:
            return f"{self.variables[node]} = ({self.expand(node)});"
        return f"{self.expand(node)};"

    def body(self) -> Iterator[str]:
        # An OSR entry must read its frame before a collection can happen.
        calls = any(node.op in (ops.CALL, ops.RECURSE) for node in self.graph.nodes())
        if calls and not self.facts.request.osr_step:
            yield f"CHECK_STACK({self.words.add_site(Site(((ROOT, 0),)))});"
        for block in self.graph.blocks:
            yield f"{self.labels[block]}:"
            yield from filter(None, (self.statement(block, node) for node in block.nodes))
        yield from (f"{label}: COLD; {text}" for text, label in self.exit_code.items())
        if self.exit_code:
            yield "deoptimize: DEOPTIMIZE(exit, passed);"

    def declarations(self) -> Iterator[str]:
        yield f"u64 passed[{self.passed_count}]; u32 exit, closed_gate = 0;"
        for node, name in self.variables.items():
            yield f"{C_TYPES[node.type]} {name};"
            if node.op is ops.STACK_ARRAY:
                shift = self.facts.advice(Probe.ELEMENT_SHIFT, node.k)
                yield f"ARRAY_MEMORY({name}_memory, {node.inputs[0].k}, {shift});"

    def function(self) -> Function:
        body = list(self.body())
        parameters = "".join(f", u64 a{i}" for i in range(len(parameter_types(self.facts))))
        if self.facts.request.osr_step:
            parameters = ", const u64 *slots"
        symbol = symbol_name(self.facts)
        lines = [
            f'static u64 SELF(Thread *t{parameters}) __asm__("{symbol}." QUOTE(UNIT));',
            f"METHOD_CODE u64 SELF(Thread *t{parameters}) {{",
            *self.declarations(),
            *body,
            "}",
        ]
        return Function("\n".join(lines), self.words.words, len(self.facts.symbols), self.fields)


def emit_function(graph: Graph, facts: Facts) -> Function:
    """The C for one unit."""
    return _Emitter(graph, facts).function()


def emit_module(functions: Sequence[Function]) -> str:
    """A whole source file. The toolchain defines MODULE_NAME."""
    fields = sorted({field for function in functions for field in function.fields})
    lines = ['#include "compiled.h"', *(f"DEFINE_FIELD({t}, {offset})" for t, offset in fields)]
    for index, function in enumerate(functions):
        lines += [
            f"#define UNIT {index}\n#define FIRST_SITE {index << Limit.SITE_BITS}",
            f"static u64 LINK[{function.slot_count}];",
            function.text,
            "#undef UNIT\n#undef FIRST_SITE",
        ]
    units = ", ".join(f"{{code_{i}, links_{i}}}" for i in range(len(functions)))
    return "\n".join([*lines, f"DEFINE_MODULE({units})\n"])
