"""Rules for numbers, arrays, objects and strings. The names in them are those of Program.java.

Nearly all of them succeed while the rounds are calm. A `disturbance` makes some fail later.
"""

from tests.random_programs.grammar import Grammar, rules, words

INTEGERS: Grammar = {
    "int": [
        *words("x y w x y anInt round late offset counter", 8),
        *words("0 1 2 3 7 (-1) 31 32 255 65536 0x7fffffff 0x80000000 (-7) 1000 FIXED", 3),
        *rules("($int $operator $int)", weight=6),
        *rules("($int $shift $int)", "(-$int)", "(~$int)", "(($narrow) $int)", weight=3),
        *rules("($int $division $nonzero)", "($boolean ? $int : $int)", weight=2),
        *rules("(x++)", "(--y)", "(w = $int)", "(x += $int)"),
    ],
    "nonzero": rules("divisor", "divisor", "($int | 1)", "(-1)", "2", "7", "(-8)", "0x80000000"),
    "operator": words("+ + - - * & | ^"),
    "shift": words("<< >> >>>"),
    "division": words("/ %"),
    "narrow": words("byte short char"),
    "relation": words("< <= > >= == !="),
    "boolean": [
        *rules("$rare", "(!$rare)", "($int $relation $int)", "(($int & 1) == 0)", weight=6),
        *rules("($boolean && $boolean)", "($boolean || $boolean)", "($boolean ^ $boolean)"),
        *rules("z", "((round & 2) == 0)", "(anInt > 30)", weight=2),
    ],
    "rare": rules("(late != 0)", "(late > 6)", "(late > 12)", "(round % 64 == 9)", "(anInt < 0)"),
    "int_place": words("x y w x y counter", 4),
    "statement": [
        *rules("$int_place $operator= $int;", weight=4),
        *rules("x = $int;", "y = $int;", "counter = $int;", "w = $int;", weight=2),
        *rules(
            "$int_place++;", "$int_place $shift= $int;", "z = $boolean;", "note($int);", weight=2
        ),
        *rules("{ int old_# = x; x = y; y = old_#; }", weight=0.3),
    ],
    "disturbance": rules("divisor = 0;", "divisor = -1;", "offset = -1;", "offset = anInt;"),
}

LONGS: Grammar = {
    "long": [
        *words("j k j k aLong total", 6),
        *words("0L 1L (-1L) 63L 0xffffffffL 0x100000000L Long.MIN_VALUE Long.MAX_VALUE", 2),
        *rules("($long $operator $long)", "((long) $int)", weight=6),
        *rules("($long $shift $int)", "($long $division $nonzero)", "(-$long)", weight=3),
        *rules("($long $division ($long | 1))", "($boolean ? $long : $long)", "(j++)"),
    ],
    "int": rules("((int) $long)", "Long.compare($long, $long)", "($int $shift $long)", weight=3),
    "boolean": rules("($long $relation $long)", weight=2),
    "long_place": words("j k total", 3),
    "statement": rules(
        "$long_place = $long;", "$long_place $operator= $long;", "$int_place += $long;", weight=4
    ),
}

REALS: Grammar = {
    "double": [
        *words("d e d e aDouble", 6),
        *words("0.0 (-0.0) 1.0 0.1 (-2.5) 1e300 0x1p63 Double.NaN Double.MIN_VALUE (1/0.0)", 2),
        *rules("($double $real_operator $double)", weight=5),
        *rules("(-$double)", "((double) $int)", "((double) $long)", "((double) $float)", weight=3),
        *rules("($boolean ? $double : $double)", "($double * $double + $double)"),
    ],
    "float": [
        *words("f f aFloat", 5),
        *words("0f (-0f) 1f 0.1f 0x1p31f Float.NaN Float.MAX_VALUE Float.MIN_VALUE", 2),
        *rules("($float $real_operator $float)", weight=5),
        *rules("(-$float)", "((float) $int)", "((float) $long)", "((float) $double)", weight=3),
    ],
    "real_operator": words("+ + - - * * / %"),
    "real": rules("$double", "$float"),
    "int": rules("((int) $real)", "(($narrow) $real)", weight=3),
    "long": rules("((long) $real)", "bits($real)", weight=3),
    "boolean": rules("($real $relation $real)", "(!($real $relation $real))", weight=4),
    "real_place": words("d e f", 3),
    "statement": rules(
        *("d = $double;", "f = $float;", "$real_place $real_operator= $real;"),
        "$int_place *= $real;",
        weight=5,
    ),
}

INTRINSICS: Grammar = {
    "int": rules(
        *("Math.min($int, $int)", "Math.max($int, $int)", "Math.abs($int)"),
        *("Integer.$bit_count($int)", "Long.$bit_count($long)", "Integer.reverseBytes($int)"),
        *("Integer.rotateLeft($int, $int)", "Math.floorMod($int, $nonzero)"),
        *("Math.addExact($int, 9)", "Float.floatToIntBits($float)", "Math.round($float)"),
        *("Objects.checkIndex($index, limit + 1)", "Integer.compareUnsigned($int, $int)"),
        weight=8,
    ),
    "bit_count": words("bitCount numberOfLeadingZeros numberOfTrailingZeros"),
    "long": rules(
        *("Math.min($long, $long)", "Math.max($long, $long)", "Math.abs($long)"),
        *("Math.multiplyHigh($long, $long)", "Math.unsignedMultiplyHigh($long, $long)"),
        *("Long.reverseBytes($long)", "Long.divideUnsigned($long, $nonzero)"),
        weight=6,
    ),
    "double": rules(
        *("Math.abs($double)", "Math.sqrt($double)", "StrictMath.sqrt($double)"),
        *("Math.floor($double)", "Math.ceil($double)", "Math.rint($double)"),
        *("Math.fma($double, $double, $double)", "Double.longBitsToDouble($long)"),
        *("Math.min($double, $double)", "Math.max($double, $double)"),
        weight=8,
    ),
    "float": rules("Math.fma($float, $float, $float)", "Float.intBitsToFloat($int)", weight=2),
}

ARRAYS: Grammar = {
    "index": [*words("0 3 7 offset limit", 2), *rules("($int & 7)", weight=2)],
    "ints": [
        *words("a a b ints otherInts TABLE", 6),
        *rules("grid[$index]", "($boolean ? $ints : $ints)", "$ints.clone()"),
        *rules(
            "(new int[8])", "(new int[limit + 1])", "(new int[] {$int, 1, 2, $int, 4, 5, 6, 7})"
        ),
    ],
    "int_place": [
        *rules("$ints[$index]", weight=5),
        *rules("bytes[$index]", "chars[$index]", "shorts[$index]", "small[$index]", weight=2),
    ],
    "long_place": rules("longs[$index]"),
    "real_place": rules("floats[$index]", "doubles[$index]", weight=2),
    "int": [
        *rules("$ints[$index]", weight=5),
        *rules("bytes[$index]", "chars[$index]", "shorts[$index]", "small[$index]", weight=2),
        *rules("$ints.length"),
    ],
    "long": rules("longs[$index]", weight=2),
    "float": rules("floats[$index]", weight=2),
    "double": rules("doubles[$index]", weight=2),
    "boolean": rules("flags[$index]", "($ints == $ints)"),
    "statement": rules(
        *("$ints[$index] = $int;", "small[$index] = (byte) $int;", "chars[$index] = (char) $int;"),
        *(
            "x += otherInts[3]; $ints[$index] = $int; y += otherInts[3];",
            "a[$index] = otherInts[$index] $operator $int;",
            "a = $ints;",
            "b = $ints;",
            "flags[$index] = $boolean;",
            "grid[$index] = $ints;",
        ),
        *("System.arraycopy($ints, $int & 3, $ints, offset, $int & 3);", "otherInts = $ints;"),
        *("Arrays.fill($ints, $int);", "a = (new int[offset % 4 + 1][limit + 1])[1];"),
        "{ int[][][] cube_# = new int[2][offset % 4][]; cube_#[1][0] = $ints; b = cube_#[1][0]; }",
        weight=3,
    ),
    "disturbance": rules(
        *("ints = null;", "ints = new int[5];", "otherInts = ints;", "otherInts = new int[0];"),
        *("limit = 8;", "limit = 11;", "limit = -2;", "offset = 2;", "offset = 8;"),
        *("grid[3] = null;", "grid[7] = new int[2];", "bytes = new byte[7];", "chars = null;"),
        *("longs = new long[4];", "doubles = new double[7];", "floats = null;"),
        weight=4,
    ),
}

OBJECTS: Grammar = {
    "cell": [
        *words("p q p q p cell otherCell CONSTANT", 8),
        *rules("new Cell($int)", "new Cell($int, $cell)", weight=2),
        *rules("either($cell.next, $cell)", "($boolean ? $cell : $cell)", "cell.next", weight=1.5),
    ],
    "alias": words("p q cell otherCell otherCell"),
    "int_field": words("i i i i b c s shared"),
    "int_place": rules("$cell.$int_field", weight=6),
    "long_place": rules("$cell.j", weight=2),
    "real_place": rules("$cell.f", "$cell.d", weight=2),
    "int": [
        *rules("$cell.$int_field", weight=5),
        *rules("$cell.fixed", "$cell.i()", "new Pair($int, $long).first()", "PAIR.first()", "flag"),
    ],
    "long": rules("$cell.j", weight=2),
    "float": rules("$cell.f", weight=2),
    "double": rules("$cell.d", weight=2),
    "boolean": rules("$cell.z", "($cell == $cell)", "($cell.next == null)", weight=2),
    "statement": [
        *rules("$cell.i = $int;", "$cell.b = (byte) $int;", "$cell.s = (short) $int;"),
        *rules("x += otherCell.i; $alias.i = $int; y += otherCell.i;", weight=0.7),
        *rules("q.i = $int; $statement x += $alias.i;", "q = new Cell($int, p);"),
        *rules("p = new Cell(p.i + $int);", "q = p;", "x += p == q ? 1 : 2;", weight=1.5),
        *rules("p = $cell;", "q = $cell;", "$cell.next = $cell;", "p = new Cell($int);", weight=3),
        *rules(
            "if ($rare) { escaped = $cell; }", "if ($rare) { note(digest($cell)); }", weight=1.5
        ),
        *rules(
            "$cell.z = $boolean;", "flag = $int;", "otherCell = $cell;", "if ($rare) { q = null; }"
        ),
    ],
    "disturbance": rules(
        "cell = null;", "otherCell = cell;", "otherCell = null;", "cell.next = null;", weight=2
    ),
}

TYPE_TESTS: Grammar = {
    "object": [
        *words("o o thing", 3),
        *rules(
            "((Object) $cell)", "((Object) $ints)", "((Object) $text)", "((Object) null)", weight=2
        ),
        *rules("((Object) $int)", "((Object) $long)", "$objects[$index]", "$cell.item", weight=3),
    ],
    "objects": words("objects objects slots"),
    "type": words("Cell String Integer Number Comparable int[] Object[] java.io.Serializable"),
    "cell": rules("((Cell) thing)", "Cell.class.cast(thing)", "Objects.requireNonNull($cell)"),
    "boolean": rules(
        *("($object instanceof $type)", "$type.class.isInstance($object)", "($object == null)"),
        *("(thing.getClass() == $type.class)", "Integer.valueOf($int).equals($object)"),
        "(Integer.valueOf($int & 127) == Integer.valueOf($int & 127))",
        weight=4,
    ),
    "int": rules(
        *("(box + 0)", "(box++ + 0)", "($object instanceof Integer i_# ? i_# + 1 : $int)"),
        "($object instanceof Cell c_# ? c_#.i : $int)",
        "((int) switch ($object) { case null -> 1; case Cell c_# -> c_#.i; default -> $int; })",
        weight=4,
    ),
    "long": rules("Long.valueOf($long).longValue()"),
    "statement": rules(
        *("o = $object;", "$objects[$index] = $object;", "$cell.item = $object;"),
        *("box = (int) $int;", "box += $int;", "if ($rare) { box = null; }"),
        "System.arraycopy($objects, offset, $objects, $int & 3, 3);",
        weight=5,
    ),
    "disturbance": rules(
        *("thing = null;", "thing = text;", "thing = objects;", "objects = null;"),
        *("objects = new String[8];", "objects = new Cell[8];", "objects = new Comparable[8];"),
        weight=3,
    ),
}

STRINGS: Grammar = {
    "text": [
        *rules("text", "text", '"constant"', '"wide \\u20ac one"', weight=4),
        *rules("($text + $int)", "new StringBuilder($text).append((char) $int).toString()"),
    ],
    "int": rules("$text.charAt($index)", "$text.length()", "$text.hashCode()", weight=3),
    "boolean": rules("$text.equals($text)"),
    "disturbance": rules("text = null;", 'text = "abc";', 'text = "\\u0100bcdefgh";', weight=2),
}

HANDLES: Grammar = {
    "int": rules(
        *("((int) Handles.I.$getter($cell))", "((int) Handles.INTS.$getter($ints, $index))"),
        *("((int) Handles.I.getAndAdd($cell, $int))", "((int) Handles.WORDS.get(bytes, offset))"),
        *("((int) Handles.INTS.compareAndExchange($ints, $index, 1, $int))",),
        "Handles.add($cell, $int)",
        weight=3,
    ),
    "getter": words("get getVolatile getAcquire getOpaque"),
    "setter": words("set setVolatile setRelease setOpaque"),
    "long": rules("((long) Handles.J.getAndAdd($cell, $long))"),
    "boolean": rules(
        "Handles.I.compareAndSet($cell, $int, $int)",
        "Handles.NEXT.compareAndSet($cell, $cell, $cell)",
    ),
    "statement": rules(
        *("Handles.I.$setter($cell, $int);", "Handles.INTS.$setter($ints, $index, $int);"),
        *("Handles.NEXT.$setter($cell, $cell);", "Handles.WORDS.set(bytes, $int & 3, $int);"),
        weight=2,
    ),
}
