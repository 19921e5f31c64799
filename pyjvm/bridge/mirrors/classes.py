"""The Python class of each Java class, and the Java class of each Python subclass."""

from __future__ import annotations

import copyreg
from abc import ABCMeta

from pyjvm.bridge.callbacks import peer_classes
from pyjvm.bridge.calling.buffers import view_of
from pyjvm.bridge.calling.calls import Overload
from pyjvm.bridge.calling.methods import (
    InstanceMethods,
    MixedMethods,
    StaticMethods,
    set_constructors,
)
from pyjvm.bridge.mirrors import protocols
from pyjvm.bridge.mirrors.members import (
    FOR_ALL,
    FOR_SUBCLASSES,
    constructors_of,
    fields_of,
    methods_of,
    supertypes,
    virtual_methods,
)
from pyjvm.bridge.mirrors.roots import PYTHON_EXCEPTIONS, JavaObject, JavaThrowable
from pyjvm.bridge.names import (
    ACC_ABSTRACT,
    ACC_FINAL,
    ACC_INTERFACE,
    ACC_STATIC,
    ACC_SYNTHETIC,
    CONSTRUCTOR,
    python_name,
)
from pyjvm.bridge.pickling import reduce_class
from pyjvm.bridge.wrappers.arrays import JavaArray, blank_array, viewed_array
from pyjvm.bridge.wrappers.fields import JavaField
from pyjvm.bridge.wrappers.objects import (
    ClassBase,
    ClassInfo,
    Instance,
    JavaException,
    attach,
    info_of,
)
from pyjvm.bridge.wrappers.registry import OBJECT, find
from pyjvm.bridge.wrappers.values import to_wrapper

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

THROWABLE = "java/lang/Throwable"
IS_JAVA = "_is_java_class"  # in the dict of each class that is not written in Python


class JavaClass(ABCMeta, ClassBase):
    """The type of Java classes, and of the Python classes that derive from them."""

    __module__ = "pyjvm"

    def __new__(
        cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any], **keywords: Any
    ) -> JavaClass:
        parents = _java_parents(name, bases)
        made = super().__new__(cls, name, _python_bases(bases, parents[0]), namespace, **keywords)
        _define_subclass(made, parents)
        return made

    def __instancecheck__(cls, instance: object) -> bool:
        return cls.__subclasscheck__(type(instance))

    def __subclasscheck__(cls, subclass: type) -> bool:
        info = info_of(subclass) or info_of(getattr(subclass, "__java_class__", None))
        own = info_of(cls)
        return info is not None and own is not None and info.is_subtype_of(own)

    def __setattr__(cls, name: str, value: object) -> None:
        member = next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), None)
        if isinstance(member, JavaField) and member.access & ACC_STATIC:
            member.__set__(None, value)
        elif IS_JAVA in vars(cls) and not name.startswith("_"):
            raise AttributeError(f"{java_class(cls).name} has no public static field {name!r}")
        else:
            super().__setattr__(name, value)

    def __repr__(cls) -> str:
        if IS_JAVA in vars(cls):
            return f"<Java class {java_class(cls).name!r}>"
        return super().__repr__()

    @property
    def class_(cls) -> Any:
        """Its java.lang.Class."""
        return java_class(cls).mirror


copyreg.pickle(JavaClass, lambda cls: reduce_class(cls, IS_JAVA in vars(cls)))


def java_class(cls: object) -> ClassInfo:
    info = info_of(cls)
    if info is None:
        raise TypeError(f"expected a Java class, not {cls!r}")
    return info


class _NestedClass:
    """It is loaded when it is first used."""

    def __init__(self, outer: ClassInfo, internal_name: str) -> None:
        self._outer = outer
        self._descriptor = f"L{internal_name};"

    def __get__(self, instance: object, cls: type) -> Any:
        return self._outer.resolve(self._descriptor).python


def _documentation(info: ClassInfo, constructors: StaticMethods) -> str:
    kind = "interface" if info.access & ACC_INTERFACE else "class"
    return f"The Java {kind} {info.name}.\n\n{constructors.signatures}".strip()


def _methods(info: ClassInfo, name: str, overloads: list[Overload]) -> object:
    static = [overload for overload in overloads if overload.access & ACC_STATIC]
    if not static:
        return InstanceMethods(info, name, overloads)
    if others := [overload for overload in overloads if not overload.access & ACC_STATIC]:
        return MixedMethods(StaticMethods(info, name, static), InstanceMethods(info, name, others))
    return StaticMethods(info, name, static)


def _members(info: ClassInfo, visible: int) -> dict[str, object]:
    """A field that has a method's name gets an underscore, as a keyword does."""
    members: dict[str, object] = {
        name: _NestedClass(owner, internal_name)
        for owner in reversed(supertypes(info))
        for name, internal_name in owner.nested_classes.items()
    }
    methods = methods_of(info, visible)
    for name, field in fields_of(info, visible).items():
        members[f"{name}_" if name in methods else name] = field
    members |= {name: _methods(info, name, overloads) for name, overloads in methods.items()}
    members |= {python_name(name): member for name, member in members.items()}
    return {name: member for name, member in members.items() if not name.startswith("__")}


def _bases(info: ClassInfo) -> tuple[type, ...]:
    """Only superclasses are bases. JavaClass answers isinstance for interfaces."""
    if info.internal_name == OBJECT:
        return JavaObject, Instance
    if info.internal_name == THROWABLE:
        return JavaThrowable, JavaException
    if info.access & ACC_INTERFACE or info.superclass is None:
        return (JavaObject,)
    if info.component:
        return JavaArray, info.superclass.python
    if info.internal_name in PYTHON_EXCEPTIONS:
        return info.superclass.python, PYTHON_EXCEPTIONS[info.internal_name]
    return (info.superclass.python,)


def _new_class(info: ClassInfo, bases: tuple[type, ...], members: dict[str, object]) -> JavaClass:
    package, _, name = info.name.rpartition(".")
    members |= {"__module__": package or "builtins", "__slots__": (), IS_JAVA: True}
    cls = ClassBase.__new__(JavaClass, name, bases, members)
    attach(cls, info)
    return cls


def new_array(cls: JavaClass, source: Any) -> Any:
    """An array of so many zeros or nulls, or of these values."""
    info = java_class(cls)
    if isinstance(source, int) or (hasattr(source, "__index__") and not hasattr(source, "__len__")):
        return blank_array(info, source.__index__())
    if isinstance(source, JavaObject | str) or not hasattr(source, "__getitem__"):
        source = list(source)
    array: Any = to_wrapper(source, info)
    view = view_of(source)
    original: Any = None if view is None else viewed_array(info.realm, view)
    return array.clone() if original is array else array


def build_class(info: ClassInfo) -> JavaClass:
    names = {supertype.internal_name for supertype in supertypes(info)}
    is_concrete = not info.access & ACC_ABSTRACT
    overloads = constructors_of(info, FOR_ALL) if is_concrete else []
    constructors = StaticMethods(info, CONSTRUCTOR, overloads)
    members = _members(info, FOR_ALL) | {"__doc__": _documentation(info, constructors)}
    if info.component:
        names.add("[")
        members |= {"__new__": new_array, "__init__": lambda self, source: None}
        members |= {"length": property(len), "clone": _members(info, FOR_SUBCLASSES)["clone"]}
    cls = _new_class(info, _bases(info), protocols.protocol_members(info, names) | members)
    protocols.register(cls, names)
    if not info.component:
        set_constructors(cls, constructors)
    return cls


# ---- Subclasses in Python


def _java_parents(name: str, bases: Iterable[type]) -> list[ClassInfo]:
    """The superclass, and then the interfaces."""
    infos = [info for info in map(info_of, bases) if info]
    if not infos:
        raise TypeError(f"{name} has no Java class or interface among its bases")
    if len({info.realm for info in infos}) > 1:
        raise TypeError(f"the bases of {name} belong to different VMs")
    root = find(infos[0].realm, OBJECT)
    classes = [info for info in infos if not info.access & ACC_INTERFACE] or [root]
    superclass = classes[0]
    for info in classes:
        if info.access & ACC_FINAL:
            raise TypeError(f"{name} cannot extend {info.name}, which is final")
        if not superclass.is_subtype_of(info):
            raise TypeError(f"{name} cannot extend both {superclass.name} and {info.name}")
    return [superclass, *(info for info in infos if info.access & ACC_INTERFACE)]


def _inside_view(info: ClassInfo) -> JavaClass:
    """A class as its subclasses see it, with its protected members and its constructors."""
    if "inside" not in info.memo:
        constructors = InstanceMethods(info, CONSTRUCTOR, constructors_of(info, FOR_SUBCLASSES))
        members = _members(info, FOR_SUBCLASSES) | {"_construct": constructors}
        info.memo["inside"] = _new_class(info, (info.python,), members)
    view: JavaClass = info.memo["inside"]
    return view


def _python_bases(bases: tuple[type, ...], superclass: ClassInfo) -> tuple[type, ...]:
    if superclass.is_peer:
        return bases
    view = _inside_view(superclass)
    if superclass.python not in bases:
        return (*bases, view)
    return tuple(view if base is superclass.python else base for base in bases)


def _is_written_in_python(cls: type, name: str) -> bool:
    owner = next((base for base in cls.__mro__ if name in vars(base)), None)
    return owner is not None and IS_JAVA not in vars(owner)


def _define_subclass(cls: JavaClass, parents: list[ClassInfo]) -> None:
    overridden, missing = [], set()
    for method in virtual_methods(*parents):
        name = python_name(method.name)
        if not _is_written_in_python(cls, name):
            if method.access & ACC_ABSTRACT:
                missing.add(name)
        elif method.access & ACC_FINAL:
            raise TypeError(f"{cls.__name__} cannot override {method}, which is final")
        elif not method.access & ACC_SYNTHETIC:
            overridden.append((method.name, method.descriptor))
    attributes = {name: python_name(name) for name, _ in overridden}
    attach(cls, peer_classes.define(cls.__name__, parents, overridden, attributes))
    cls.__abstractmethods__ |= missing
