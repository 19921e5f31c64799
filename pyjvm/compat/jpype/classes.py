"""JClass, JArray, JObject and JString. Each makes Java's things, and serves in isinstance."""

from typing import Any, ClassVar

from pyjvm import JavaArray, JavaClass, JavaObject
from pyjvm.bridge.mirrors.classes import java_class
from pyjvm.bridge.wrappers.values import to_wrapper
from pyjvm.compat.jpype.sessions import current_vm


class NamedType(type):
    """The type of a class that stands for a Java type, and exists before there is a VM."""

    java_name: str

    def __getitem__(cls, dimensions: object) -> Any:
        return subscript(cls, dimensions)

    def __matmul__(cls, value: object) -> Any:
        return JObject(value, cls) if cls is JObject else cls(value)

    def __java__(cls) -> Any:
        return cls.class_

    @property
    def class_(cls) -> Any:
        return current_vm().load(cls.java_name).class_


def resolve(kind: Any) -> Any:
    """The bridge's class for any of the ways to name a type."""
    if isinstance(kind, JavaClass):
        return kind
    vm = current_vm()
    if isinstance(kind, NamedType):
        return vm.load(kind.java_name)
    if not isinstance(kind, str | JString):
        return vm.load(kind)
    try:
        return vm.load(str(kind))
    except vm.load("java.lang.ClassNotFoundException") as error:
        raise TypeError(f"Class {kind} is not found") from error


def subscript(element: Any, dimensions: Any) -> Any:
    """JInt[:, :] is a type, JInt[2, 3] and JInt[2, :] are arrays, and List[JString] is List."""
    parts = dimensions if isinstance(dimensions, tuple) else (dimensions,)
    if all(isinstance(part, type) for part in parts):
        return element
    lengths = [part for part in parts if part != slice(None)]
    if list(parts[: len(lengths)]) != lengths:
        raise TypeError("the lengths of an array must come before its open dimensions")
    open_type = JArray(element, len(parts) - len(lengths))
    if not lengths:
        return open_type
    arrays = java_class(open_type).realm.find("java/lang/reflect/Array").python
    return arrays.newInstance(open_type, lengths)


class _ClassType(type):
    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, JavaClass | NamedType)


class JClass(metaclass=_ClassType):
    """The class for a name or a java.lang.Class."""

    def __new__(cls, jc: Any, loader: object = None, initialize: bool = True) -> Any:
        if loader is not None:
            return resolve(resolve("java.lang.Class").forName(jc, initialize, loader))
        found = resolve(jc)
        if initialize and java_class(found).code == "L" and not found.class_.isHidden():
            mirror = found.class_
            type(mirror).forName(mirror.getName(), True, mirror.getClassLoader())
        return found


class _ArrayType(type):
    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, JavaArray)

    def __subclasscheck__(cls, subclass: type) -> bool:
        return issubclass(subclass, JavaArray)


class JArray(metaclass=_ArrayType):
    """The class of the arrays of a type."""

    def __new__(cls, tp: object, dims: int = 1) -> Any:
        info = java_class(resolve(tp))
        for _ in range(dims):
            info = info.array_type
        return info.python

    @staticmethod
    def of(array: Any, dtype: object = None) -> Any:
        """A copy of a buffer, with as many dimensions."""
        if dtype is not None:
            return JArray(dtype, memoryview(array).ndim)(array)
        made = to_wrapper(array, java_class(resolve(JObject)))
        if not isinstance(made, JavaArray):
            raise TypeError(f"no Java array has the element type of this {type(array).__name__}")
        return resolve(type(made))(array)


class _ReferenceType(NamedType):
    def __instancecheck__(cls, value: object) -> bool:
        return cls.__subclasscheck__(type(value))

    def __subclasscheck__(cls, subclass: type) -> bool:
        found = getattr(subclass, "__java_class__", subclass)
        if not issubclass(found, JavaObject):
            return False
        return cls is JObject or java_class(found).name == cls.java_name


class _Typed:
    """A Java object, or null, that overloads take for another of its types."""

    def __init__(self, cast: Any) -> None:
        self._cast = cast

    def __java__(self) -> Any:
        return self._cast

    def __getattr__(self, name: str) -> Any:
        return getattr(self._cast.value, name)

    def __eq__(self, other: object) -> bool:
        return bool(self._cast.value == other)

    def __hash__(self) -> int:
        return hash(self._cast.value)

    def __str__(self) -> str:
        return "null" if self._cast.value is None else str(self._cast.value)


class JObject(metaclass=_ReferenceType):
    """A value as a Java object, of the given type or else of its natural one."""

    java_name: ClassVar = "java.lang.Object"

    def __new__(cls, value: object = None, tp: object = None) -> Any:
        vm = current_vm()
        if tp is None and value is not None:
            return vm.load("java.util.Objects").requireNonNull(value)
        cast = vm.cast(value, resolve(tp or cls))
        return _Typed(cast) if cast.type.code == "L" else JObject(cast)


class JString(metaclass=_ReferenceType):
    """A java.lang.String."""

    java_name: ClassVar = "java.lang.String"

    def __new__(cls, *arguments: object) -> Any:
        return resolve(cls)(*arguments)
