"""Prints what each name of JPype's gives. The argument is "convert" for convertStrings."""

import sys
import threading

import jpype
import jpype.config
import jpype.imports
import numpy
from jpype import JImplements, JOverride, JPackage, JProxy
from jpype.types import (
    JArray,
    JBoolean,
    JByte,
    JChar,
    JClass,
    JDouble,
    JException,
    JFloat,
    JInt,
    JLong,
    JObject,
    JShort,
    JString,
)


def show(*probes):
    for probe in probes:
        try:
            print(probe.__code__.co_firstlineno, probe())
        except Exception as error:
            kinds = (TypeError, AttributeError, ImportError, OSError, IndexError, RuntimeError)
            print(
                probe.__code__.co_firstlineno, [k.__name__ for k in kinds if isinstance(error, k)]
            )


def through(value):
    holder = java.util.ArrayList()
    holder.add(value)
    return holder.get(0)


@JImplements("java.util.function.Supplier", deferred=True)
class Constant:
    def __init__(self, value):
        self.value = value

    @JOverride
    def get(self):
        return self.value


def incomplete():
    @JImplements("java.lang.Runnable")
    class Idle:
        pass


show(
    lambda: (jpype.isJVMStarted(), jpype.getJVMVersion()),
    lambda: JClass("java.lang.String"),
    lambda: __import__("java.util"),
)
jpype.startJVM(
    jpype.getDefaultJVMPath(),
    "-Dcolour=red",
    "-ea",
    "-Xmx200m",
    "-XX:+Nonsense",
    ignoreUnrecognized=True,
    convertStrings=sys.argv[1] == "convert",
    interrupt=False,
)

import java.util.Map  # noqa: E402
from java.lang import Integer, Long, String, System  # noqa: E402
from java.util.Map import Entry  # noqa: E402


@JImplements(java.util.Comparator)
class ByLength:
    @JOverride
    def compare(self, first, second):
        return len(first) - len(second)

    @JOverride
    def equals(self, other):
        return self is other


def sorted_with(comparator):
    words = java.util.ArrayList(["pear", "fig", "apple"])
    words.sort(comparator)
    return list(words)


PRIMITIVES = JBoolean, JByte, JChar, JShort, JInt, JLong, JFloat, JDouble
show(
    lambda: jpype.startJVM(),
    lambda: (jpype.isJVMStarted(), jpype.getJVMVersion()[0], System.getProperty("colour")),
    lambda: [(through(kind(65)), str(through(kind(65)).getClass())) for kind in PRIMITIVES],
    lambda: [str(kind.class_) for kind in (*PRIMITIVES, JString, Entry)],
    lambda: (JByte(200), JInt(2**40 + 1), JInt(1.7), JFloat(0.1), JBoolean(3), JInt @ 1),
    lambda: [str(through(value).getClass()) for value in (1, 1.5, True)],
    lambda: (through(1) + 1, through(1).toString(), through(2.5).intValue(), through(True)),
    lambda: [isinstance(through(1), kind) for kind in (int, Long, Integer, JLong, JObject)],
    lambda: (Integer(5) + 1, Integer(5).compareTo(Integer(6)), bool(java.lang.Boolean(False))),
    lambda: (Long.toString(through(1)), String.valueOf(through(1.5)), String.valueOf(JChar(65))),
    lambda: through(1).missing,
    lambda: [isinstance(through("a"), kind) for kind in (str, JString, String, JObject)],
    lambda: (through("ab") + "c", through("abc")[1:], "b" in through("abc"), len(through("abc"))),
    lambda: ({"a": 1}[through("a")], through("a") == "a", through("a") != "a", through("a") < "b"),
    lambda: (list(JString("a,b").split(",")), JString("a").length(), [JString("a")]),
    lambda: through("a").toUpperCase(),
    lambda: (JInt[:]([1, 2]), JInt[3][0], len(JString[2]), len(JInt[2, 3][1]), JInt[2, :][0])[1:],
    lambda: (str(JInt[:]([1, 2])), str(JArray(JByte)(b"ab")), JArray(JByte, 1)(b"\xff")[0]),
    lambda: (str(JArray(JString)(["a"])), str(JArray(JObject)([1])), str(JChar[:]("ab"))),
    lambda: (JInt[:, :] is JArray(JInt, 2), String[:] is JArray("java.lang.String")),
    lambda: [list(row) for row in JArray(JDouble, 2)(numpy.eye(2))],
    lambda: [list(row) for row in JArray(JString, 2)([["a"], ["b", "c"]])],
    lambda: list(JArray(JInt, 1)(numpy.arange(3))),
    lambda: numpy.array(JArray.of(numpy.ones((2, 2), "float32"))).tolist(),
    lambda: JInt[1][1],
    lambda: (isinstance(JInt[1], JArray), issubclass(JInt[:], JArray), isinstance([], JArray)),
    lambda: [isinstance(kind, JClass) for kind in (String, JString, JInt, int, JString("a"))],
    lambda: (
        JClass(String.class_) is String,
        JClass("[I") is JInt[:],
        JClass("java.util.Map$Entry") is Entry,
    ),
    lambda: JClass("no.Such"),
    lambda: (
        str(JObject(1).getClass()),
        str(JObject(1, JInt).getClass()),
        str(JObject(None, String)),
    ),
    lambda: String.valueOf(JObject(JChar[:]("ab"), JObject))[:2],
    lambda: (str(JPackage("java").util), jpype.javax.sql.DataSource.class_.getName()),
    lambda: java.util.Missing,
    lambda: JPackage("missing").Thing,
    lambda: __import__("java.missing"),
    lambda: __import__("missing"),
    lambda: (sorted_with(ByLength()), java.util.Optional.empty().orElseGet(Constant("x"))),
    lambda: sorted_with(JProxy("java.util.Comparator", inst=ByLength())),
    lambda: sorted_with(
        JProxy([java.util.Comparator], dict={"compare": lambda a, b: len(b) - len(a)})
    ),
    lambda: isinstance(through(Constant(1)), Constant),
    incomplete,
)
try:
    Integer.parseInt("x")
except JException as error:
    print(error, error.args, error.message(), str(error.stacktrace()).splitlines()[0])
thread = threading.Thread(target=lambda: print(through(7)))
thread.start()
thread.join()
jpype.setupGuiEnvironment(lambda: print("ready"))
jpype.shutdownJVM()
print(jpype.isJVMStarted())
