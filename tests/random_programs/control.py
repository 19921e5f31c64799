"""Rules for branches, loops, exceptions, locks and calls.

Every loop ends: nothing assigns to its counter, and one whose limits can be anything has fuel.
Every jump is under an `if`, so javac finds nothing unreachable.
"""

from tests.random_programs.grammar import Grammar, Rule, rules, words

FUEL = "if (++fuel_# > 12) { break; }"


def _loop(template: str, *indexes: str, weight: float = 1) -> Rule:
    offers = {
        "int": rules("((int) i_#)", weight=8),
        "index": rules(*indexes, weight=12),
        "statement": rules("if ($boolean) { break loop_#; }", "if ($boolean) { continue loop_#; }"),
    }
    return Rule(template, weight, offers, is_loop=True)


def _counted(header: str, *indexes: str) -> Rule:
    return _loop(f"loop_#: for ({header}) {{ $block }}", "i_#", *indexes)


def _fuelled(header: str, *indexes: str) -> Rule:
    loop = f"{{ int fuel_# = 0; loop_#: for ({header}) {{ {FUEL} $block }} }}"
    return _loop(loop, "(i_# & 7)", *indexes, weight=0.5)


BRANCHES: Grammar = {
    "statement": [
        *rules("if ($boolean) { $block }", "if ($boolean) { $block } else { $block }", weight=3),
        Rule(
            "exit_#: { $block }",
            0.3,
            {"statement": rules("if ($boolean) { break exit_#; }", weight=5)},
        ),
    ],
}

SWITCHES: Grammar = {
    "statement": rules(
        "switch ($int & 3) { case 0: $block case 1: $block break; case 3: $statement }",
        "switch (late) { case 0: $block break; case 2: case 7: case 14: $block default: x++; }",
        "switch ((int) $int) { case -1: $block case 0x80000000: break; case 37: default: $block }",
        weight=2,
    ),
    "int": rules(
        "((int) switch ($int % 4) { case -1, 1 -> $int; case 0 -> $int; default -> 9; })",
        '((int) switch ($text) { case "abc" -> 1; case "abcdefgh" -> $int; default -> 3; })',
        weight=0.7,
    ),
}

LOOPS: Grammar = {
    "stride": words("1 1 2 3"),
    "statement": [
        _counted("int i_# = 0; i_# < $ints_name.length; i_#++", "(7 - i_#)"),
        _counted("int i_# = 0; i_# < limit; i_# += $stride", "(i_# + offset)", "(i_# + 1)"),
        _counted("int i_# = 1; i_# <= limit; i_# += $stride", "(i_# - offset)", "(i_# - 1)"),
        _counted("int i_# = limit; i_# >= 0; i_# -= $stride"),
        _counted("int i_# = limit; i_# > 0; i_#--", "(i_# - offset)"),
        _counted("int i_# = $int & 7, end_# = $int & 7; i_# < end_#; i_#++", "(offset + i_#)"),
        _loop("loop_#: for (int i_# = round & 3; i_# > 0; i_#--) { $block $carried }", "i_#"),
        _counted("int i_# = 0; i_# < late % 9; i_#++"),
        _fuelled("int i_# = ceiling - 5; i_# <= ceiling; i_# += $stride", "(ceiling - i_#)"),
        _fuelled("int i_# = ceiling - 5; i_# < ceiling; i_# += $stride", "(i_# - (ceiling - 5))"),
        _fuelled("int i_# = floor + 5; i_# >= floor; i_# -= $stride", "(i_# - floor)"),
        _fuelled("int i_# = $int; i_# $relation $int; i_# = $int"),
        _loop(
            "loop_#: for (long i_# = 0; i_# < limit; i_#++) { $block }", "((int) i_#)", weight=0.4
        ),
        _loop("loop_#: for (int i_# : $ints) { $block }", "(i_# & 7)", weight=0.5),
        _loop(
            "{ int i_# = 0; loop_#: do { $block } while (++i_# < limit && $boolean); }",
            "i_#",
            weight=0.5,
        ),
    ],
    "carried": rules(
        "p = new Cell($int);", "p = new Cell(p.i + x, q);", "q = p; p = new Cell(q.i);"
    ),
    "ints_name": words("a b ints"),
    "disturbance": rules(
        *("ceiling = Integer.MAX_VALUE;", "ceiling = Integer.MAX_VALUE - 1;"),
        *("floor = Integer.MIN_VALUE;", "limit = 0;", "limit = 9;"),
        weight=2,
    ),
}

EXCEPTIONS: Grammar = {
    "caught": words(
        "RuntimeException RuntimeException Failure NullPointerException ArithmeticException"
        " IndexOutOfBoundsException ClassCastException|ArrayStoreException"
    ),
    "statement": [
        Rule(template, 1, {"statement": rules("if ($boolean) { throw $exception; }", weight=3)})
        for template in (
            "try { $block } catch ($caught e_#) { $block }",
            "try { $block } catch ($caught e_#) { x += describe(e_#); }",
            "try { $block } catch (Failure e_#) { y += e_#.code; } finally { $statement }",
            "try { $block } catch ($caught e_#) { $statement if ($boolean) { throw e_#; } }",
            "try { $block } finally { $block }",
        )
    ]
    + rules("if ($rare) { throw $exception; }", "x += describe(new Throwable());"),
    "exception": rules("new Failure($int)", "new Failure($int)", "new IllegalStateException()"),
}

LOCKS: Grammar = {
    "statement": [
        *rules("synchronized ($cell) { $block }", weight=2.5),
        *rules("synchronized (new Object()) { $block }", weight=0.5),
        *rules("if ($rare) { $cell.notify(); }", weight=0.2),
    ],
    "int": rules("$cell.add($int)", "$cell.divide($nonzero)", weight=2),
    "boolean": rules("Thread.holdsLock($cell)", "($rare && Thread.holdsLock($cell))"),
}

LAMBDAS: Grammar = {
    "int": rules("function.applyAsInt($int)", "operator.applyAsInt($int)", weight=3),
    "statement": rules(
        "{ int held_# = $int; function = v -> v $operator held_#; }",
        "{ Cell held_# = $cell; function = v -> held_#.i += v; }",
        *("function = $cell::add;", "function = v -> v / divisor;", "function = operator;"),
        weight=2,
    ),
    "disturbance": rules("operator = Math::abs;", "operator = v -> 9 / v;", "operator = null;"),
}

# Only the methods that come earlier in program.METHODS get these, so that no calls form a cycle.
LEAF_CALLS: Grammar = {
    "int": rules("leaf($int, $cell)", "recurse($int & 3, $cell)", weight=3),
    "double": rules("blend($long, $double, $float, $ints)", weight=2),
    "cell": rules("pick($int, $cell)", weight=1.5),
    "statement": rules("leaf($int, $cell);", "d = blend($long, $double, $float, $ints);"),
}

VIRTUAL_CALLS: Grammar = {
    "receiver": [
        *words("shape shape shapes[round&1] shapes[round&3]", 4),
        *rules("new Base()", "new Derived()", "($rare ? new Late() : shape)"),
    ],
    "int": rules(
        *("$receiver.apply($int, $cell)", "((Face) $receiver).apply($int, $cell)"),
        *("$receiver.size()", "((Face) $receiver).twice($int)"),
        weight=6,
    ),
    "statement": rules("x += $receiver.apply($int, $cell);", weight=2),
    "disturbance": rules(
        *("shape = new Late();", "shape = new Derived();", "shapes[round & 1] = new Late();"),
        *("shape = null;", "shapes[round & 1] = new Derived();"),
        weight=4,
    ),
}
