"""Python values with a Java primitive type. Making one narrows the value, as Java's cast does."""

from ctypes import c_float
from typing import Any, ClassVar, Self

from pyjvm.compat.jpype.classes import NamedType
from pyjvm.compat.jpype.sessions import current_vm


class _Primitive(metaclass=NamedType):
    __slots__ = ()
    java_name: ClassVar[str]
    _plain: ClassVar[type]

    def __java__(self) -> Any:
        return current_vm().cast(self._plain(self), self.java_name)


class _Integer(_Primitive, int):
    _plain = int
    _bits: ClassVar[int]

    def __new__(cls, value: Any = 0) -> Self:
        half = 1 << cls._bits - 1
        return int.__new__(cls, (int(value) + half) % (2 * half) - half)


class JByte(_Integer):
    java_name, _bits = "byte", 8


class JShort(_Integer):
    java_name, _bits = "short", 16


class JInt(_Integer):
    java_name, _bits = "int", 32


class JLong(_Integer):
    java_name, _bits = "long", 64


class JFloat(_Primitive, float):
    java_name, _plain = "float", float

    def __new__(cls, value: Any = 0.0) -> Self:
        return float.__new__(cls, c_float(float(value)).value)


class JDouble(_Primitive, float):
    java_name, _plain = "double", float


class JBoolean(_Primitive, int):
    java_name, _plain = "boolean", bool

    def __new__(cls, value: object = False) -> Self:
        return int.__new__(cls, bool(value))

    def __repr__(self) -> str:
        return repr(bool(self))


class JChar(_Primitive, str):
    java_name, _plain = "char", str

    def __new__(cls, value: Any = 0) -> Self:
        return str.__new__(cls, chr((ord(value) if isinstance(value, str) else value) & 0xFFFF))

    def __int__(self) -> int:
        return ord(self)
