"""Makes one VM's boxes, strings, arrays and exceptions behave as JPype's do."""

import operator
from collections.abc import Callable
from typing import Any, ClassVar

from pyjvm import JVM, JavaArray, JavaObject
from pyjvm.bridge.calling.methods import set_constructors
from pyjvm.bridge.mirrors.classes import java_class
from pyjvm.bridge.wrappers.values import plain_value, to_wrapper
from pyjvm.compat.jpype.classes import subscript


class Box:
    """A Python number or character that has the methods of its Java box."""

    __slots__ = ()
    __java_class__: ClassVar[Any]
    _plain: ClassVar[type]

    def __java__(self) -> object:
        return to_wrapper(self._plain(self), java_class(self.__java_class__))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(self.__java_class__, name):
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        return getattr(self.__java__(), name)

    def __reduce__(self) -> tuple[type, tuple[object]]:
        return self._plain, (self._plain(self),)


_BOXES: dict[str, tuple[type, type]] = {  # the base, and the type of the plain value
    "java.lang.Boolean": (int, bool),
    "java.lang.Character": (str, str),
    "java.lang.Byte": (int, int),
    "java.lang.Short": (int, int),
    "java.lang.Integer": (int, int),
    "java.lang.Long": (int, int),
    "java.lang.Float": (float, float),
    "java.lang.Double": (float, float),
}


def _adapt_box(vm: JVM, name: str, base: type, plain: type) -> None:
    box = vm.load(name)
    members = {"__slots__": (), "__java_class__": box, "_plain": plain}
    if plain is bool:
        members["__repr__"] = lambda self: repr(bool(self))
    vm.convert_results(box, type(name, (Box, base), members))
    set_constructors(box, box.valueOf)  # whose result is converted, as a constructor's is not


def _on_text(operation: Callable[[Any, Any], object]) -> Callable[[object, object], object]:
    return lambda self, other: operation(plain_value(self), plain_value(other))


class _String:
    __eq__ = _on_text(operator.eq)  # type: ignore[assignment]
    __contains__ = _on_text(operator.contains)
    __getitem__ = _on_text(operator.getitem)

    def __str__(self) -> str:
        return str(plain_value(self))

    def __repr__(self) -> str:
        return repr(plain_value(self))

    def __hash__(self) -> int:
        return hash(plain_value(self))

    def __add__(self: Any, other: object) -> Any:
        return self.concat(other)


class _Object:
    def __str__(self: Any) -> str:
        if not isinstance(self, JavaArray):
            return JavaObject.__str__(self)
        if java_class(type(self)).internal_name == "[B":
            return bytes(self).decode(errors="ignore")
        return "".join(self) if java_class(type(self)).internal_name == "[C" else str(list(self))


class _Throwable:
    def __str__(self: Any) -> str:
        name, message = java_class(type(self)).name, self.message()
        return f"{name}: {message}" if message else name

    def message(self: Any) -> Any:
        return self._kept_message()

    def stacktrace(self: Any) -> str:
        realm = java_class(type(self)).realm
        text = realm.find("java/io/StringWriter").python()
        self.printStackTrace(realm.find("java/io/PrintWriter").python(text))
        return str(text)


def _extend(cls: type, additions: type) -> None:
    for name, member in vars(additions).items():
        if callable(member):
            type.__setattr__(cls, name, member)


def adapt(vm: JVM, converts_strings: bool) -> None:
    """Call this before anything else uses the VM."""
    root = vm.load("java.lang.Object")
    java_class(root).realm.boxes_ints_as_long = True
    root.__class_getitem__ = classmethod(subscript)
    _extend(root, _Object)
    _extend(vm.load("java.lang.String"), _String)
    _extend(vm.load("java.lang.Throwable"), _Throwable)
    for name, (base, plain) in _BOXES.items():
        _adapt_box(vm, name, base, plain)
    if not converts_strings:
        vm.convert_results("java.lang.String", lambda string: string)
