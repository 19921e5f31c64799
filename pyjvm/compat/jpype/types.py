"""jpype.types, for `from jpype.types import *`."""

from pyjvm import JavaException as JException
from pyjvm.compat.jpype.classes import JArray, JClass, JObject, JString
from pyjvm.compat.jpype.primitives import (
    JBoolean,
    JByte,
    JChar,
    JDouble,
    JFloat,
    JInt,
    JLong,
    JShort,
)

__all__ = [
    "JArray",
    "JBoolean",
    "JByte",
    "JChar",
    "JClass",
    "JDouble",
    "JException",
    "JFloat",
    "JInt",
    "JLong",
    "JObject",
    "JShort",
    "JString",
]
