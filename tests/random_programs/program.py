"""From a seed to a program: which features it has, and the methods and fields around its code."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from tests.random_programs import control, values
from tests.random_programs.grammar import STATEMENT, Grammar, combine, rules
from tests.random_programs.layout import lay_out
from tests.random_programs.tree import Context, Edits, Grower, Node, sequence

# Each program has a few features, so that it uses each of them densely. These are the odds.
FEATURES: list[tuple[Grammar, float]] = [
    (values.LONGS, 0.3),
    (values.REALS, 0.25),
    (values.INTRINSICS, 0.25),
    (values.ARRAYS, 0.5),
    (values.OBJECTS, 0.6),
    (values.TYPE_TESTS, 0.25),
    (values.STRINGS, 0.12),
    (values.HANDLES, 0.08),
    (control.SWITCHES, 0.25),
    (control.LOOPS, 0.65),
    (control.EXCEPTIONS, 0.45),
    (control.LOCKS, 0.25),
    (control.LAMBDAS, 0.15),
]
ODDS_OF_CALLS = 0.35
ODDS_OF_OSR = 0.25
ODDS_OF_RETURNS = 0.3
TEST_LENGTHS = (3, 4, 5)
DISTURBANCES = 18  # one for each late round

# For each local variable: its declaration, and a number for its last value.
LOCALS = {
    "x": ("int x = anInt;", "x"),
    "y": ("int y = round;", "y * 31"),
    "w": ("int w = 5;", "w * 961"),
    "z": ("boolean z = late > 3;", "(z ? 77 : 0)"),
    "j": ("long j = aLong;", "j"),
    "k": ("long k = -3;", "k * 31"),
    "f": ("float f = aFloat;", "bits(f)"),
    "d": ("double d = aDouble;", "bits(d)"),
    "e": ("double e = 0.5;", "bits(e) * 31"),
    "a": ("int[] a = ints;", "a[3]"),
    "b": ("int[] b = new int[8];", "b[0] + b[3] * 5 + b[7] * 9"),
    "small": ("byte[] small = new byte[8];", "small[0] + small[3]"),
    "p": ("Cell p = new Cell(round);", "p.i + p.b + p.j"),
    "q": ("Cell q = cell;", "q.i * 7"),
    "o": ("Object o = thing;", "(o instanceof Cell ? 3 : 4)"),
    "slots": ("Object[] slots = new Object[8];", "(slots[3] == null ? 5 : 6)"),
    "box": ("Integer box = anInt;", "box"),
    "function": ("IntUnaryOperator function = v -> v + 1;", "0"),
}
# For each static field: its declaration, and how it is made calm.
FIELDS = {
    "counter": ("static int counter;", "note(counter);"),
    "total": ("static long total;", "note(total);"),
    "flag": ("static volatile int flag;", "note(flag);"),
    "FIXED": ('static final int FIXED = "fixed".length();', ""),
    "TABLE": ("static final int[] TABLE = {8, 7, 6, 5, 4, 3, 2, 1};", "note(digest(TABLE));"),
    "CONSTANT": ("static final Cell CONSTANT = new Cell(9);", "note(digest(CONSTANT));"),
    "PAIR": ("static final Pair PAIR = new Pair(4, 2);", ""),
    "operator": ("static IntUnaryOperator operator;", "operator = v -> v * 3;"),
    "shape": ("static Base shape;", "shape = new Base();"),
    "shapes": (
        "static Base[] shapes;",
        "shapes = new Base[] {new Base(), new Derived(), new Base(), new Derived() {}};",
    ),
}
FACE = "interface Face { int apply(int x, Cell q); default int twice(int v) { return v * 2; } }"
IMPORTS = "import java.util.*; import java.util.function.*;"
ROUNDS_LOOP = (
    "do { try { %s } catch (RuntimeException e_0) { note(describe(e_0)); } } while (advance());"
)


@dataclass(frozen=True)
class Method:
    """`frame` is the text around the body. The method is left out unless its name is used."""

    name: str
    frame: str
    result: str  # a symbol of the grammar
    ending: str = "return (int) (%s);"  # given the sum of the local variables


APPLY = "public int apply(int x, Cell q) { %s }"
SIZE = "int count = 2; int size() { return count; }"
TEST = Method("test", "long test() { %s }", "int", "return %s;")
VIRTUAL_METHODS = [
    Method(
        "Late", f"static class Late extends Base {{ int size() {{ return 3; }} {APPLY} }}", "int"
    ),
    Method("Derived", f"static class Derived extends Base {{ {APPLY} }}", "int"),
    Method("Base", f"{FACE} static class Base implements Face {{ {SIZE} {APPLY} }}", "int"),
]
LEAF_METHODS = [
    Method("leaf", "static int leaf(int x, Cell q) { %s }", "int"),
    Method(
        "recurse",
        "static int recurse(int depth, Cell q) { if (depth <= 0) { return 1; } %s }",
        "int",
        "return (int) (%s) + recurse(depth - 1, q);",
    ),
    Method("blend", "static double blend(long j, double d, float f, int[] a) { %s }", "double"),
    Method(
        "pick", "static Cell pick(int x, Cell q) { %s }", "cell", "return new Cell((int) (%s), q);"
    ),
]


def _names_in(text: str) -> set[str]:
    return set(re.findall(r"(?<![.\w])[A-Za-z]\w*", text))


@dataclass(frozen=True)
class Program:
    """Each method comes before those that it may call."""

    name: str
    bodies: dict[Method, Node]
    disturbances: Node
    edits: Edits = field(default_factory=dict)

    def nodes(self) -> Iterator[Node]:
        """Those that are part of its text."""
        for root in (*(self.bodies[method] for method in self._methods()), self.disturbances):
            yield from root.walk(self.edits)

    def source(self) -> str:
        members = [*self._methods().values(), self._disturb()]
        used = _names_in(" ".join(members))
        fields = [texts for name, texts in FIELDS.items() if name in used]
        calm = f"void calm() {{ {' '.join(start for _, start in fields)} }}"
        body = " ".join([*(declaration for declaration, _ in fields), *members, calm])
        return lay_out(f"{IMPORTS} class {self.name} extends Program {{ {body} }}")

    def _disturb(self) -> str:
        return f"void disturb() {{ {self.disturbances.text(self.edits)} }}"

    def _methods(self) -> dict[Method, str]:
        texts, used = {}, _names_in(self._disturb()) | {TEST.name}
        for method, body in self.bodies.items():
            used |= _names_in(" ".join(" ".join(FIELDS[name]) for name in FIELDS.keys() & used))
            if method.name in used:
                texts[method] = _method_text(method, body.text(self.edits))
                used |= _names_in(texts[method])
        return texts


def _method_text(method: Method, body: str) -> str:
    used, parameters = _names_in(body), _names_in(method.frame)
    variables = [name for name in LOCALS if name in used]
    declarations = " ".join(LOCALS[name][0] for name in variables if name not in parameters)
    total = " + ".join(["0L", *(LOCALS[name][1] for name in variables)])
    return method.frame % f"{declarations} {body} {method.ending % total}"


def _choose_grammar(chance: random.Random) -> Grammar:
    """A feature that is not chosen still supplies the symbols that only it defines."""
    chosen = [feature for feature, odds in FEATURES if chance.random() < odds]
    grammar = combine(values.INTEGERS, control.BRANCHES, *chosen)
    owners = {
        symbol: alternatives
        for feature, _ in reversed(FEATURES)
        for symbol, alternatives in feature.items()
    }
    return {**owners, **grammar} | {
        symbol: [*owners[symbol], *grammar[symbol]]
        for symbol in owners.keys() & grammar.keys()
        if all(rule.holes for rule in grammar[symbol])
    }


def _grow_body(grower: Grower, method: Method, context: Context, length: int) -> Node:
    if grower.chance.random() < ODDS_OF_RETURNS:
        returns = {STATEMENT: rules(f"if ($boolean) {{ return ${method.result}; }}")}
        context = replace(context, grammar=combine(context.grammar, returns))
    return grower.block(context, length)


def _grow_disturbances(grower: Grower, grammar: Grammar, used: set[str]) -> Node:
    """Only of inputs that the program uses."""
    relevant = [r for r in grammar["disturbance"] if re.split(r"\W", r.template)[0] in used]
    choices = grower.chance.choices([*(rule.template for rule in relevant), ""], k=DISTURBANCES)
    cases = [
        Node(STATEMENT, f"if (late == {late}) {{ {choice} }}")
        for late, choice in enumerate(choices, 1)
        if choice
    ]
    return sequence(cases)


def generate(seed: int) -> Program:
    """The same seed always gives the same program."""
    chance = random.Random(seed)
    grower, grammar = Grower(chance), _choose_grammar(chance)
    bodies: dict[Method, Node] = {}
    for methods, calls in (
        (LEAF_METHODS, control.LEAF_CALLS),
        (VIRTUAL_METHODS, control.VIRTUAL_CALLS),
    ):
        if chance.random() < ODDS_OF_CALLS:
            context = Context(grammar, blocks=1, loops=methods is LEAF_METHODS)
            bodies = {
                m: _grow_body(grower, m, context, chance.randint(1, 2)) for m in methods
            } | bodies
            grammar = combine(grammar, calls)
    context = Context(grammar, blocks=3, loops=2)
    test = _grow_body(grower, TEST, context, chance.choice(TEST_LENGTHS))
    if chance.random() < ODDS_OF_OSR:
        test = Node(STATEMENT, ROUNDS_LOOP % "$statement", (test,))
    calm = Program(f"Seed{seed}", {TEST: test} | bodies, sequence([]))
    used = _names_in(calm.source())
    return replace(calm, disturbances=_grow_disturbances(grower, grammar, used))
