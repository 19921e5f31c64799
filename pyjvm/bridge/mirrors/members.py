"""Which methods and fields a Java class has, with those that it inherits."""

from pyjvm.bridge.calling.calls import Overload, declared_methods
from pyjvm.bridge.names import (
    ACC_ABSTRACT,
    ACC_INTERFACE,
    ACC_PROTECTED,
    ACC_PUBLIC,
    ACC_STATIC,
    ACC_SYNTHETIC,
    CONSTRUCTOR,
)
from pyjvm.bridge.wrappers.fields import JavaField, declared_fields
from pyjvm.bridge.wrappers.objects import ClassInfo

FOR_ALL = ACC_PUBLIC
FOR_SUBCLASSES = ACC_PUBLIC | ACC_PROTECTED


def supertypes(*infos: ClassInfo) -> list[ClassInfo]:
    """These and all above them, in the order that members are looked for: classes come first."""
    found: dict[ClassInfo, None] = {}

    def visit(info: ClassInfo | None) -> None:
        if info is not None and info not in found:
            for parent in (*reversed(info.interfaces), info.superclass):
                visit(parent)
            found[info] = None

    for info in reversed(infos):
        visit(info)
    subtypes_first = list(reversed(found))
    return sorted(subtypes_first, key=lambda info: info.access & ACC_INTERFACE)


def methods_of(info: ClassInfo, visible: int) -> dict[str, list[Overload]]:
    """The overloads of each name. Of those with the same parameters, the one that overrides."""
    found: dict[str, dict[str, Overload]] = {}
    for owner in supertypes(info):
        hidden = ACC_SYNTHETIC
        if owner.access & ACC_INTERFACE and owner is not info:
            hidden |= ACC_STATIC  # JLS 8.4.8
        for method in declared_methods(owner):
            if method.access & visible and not method.access & hidden and method.name[0] != "<":
                parameters = method.descriptor.rpartition(")")[0]
                found.setdefault(method.name, {}).setdefault(parameters, method)
    return {name: list(overloads.values()) for name, overloads in found.items()}


def fields_of(info: ClassInfo, visible: int) -> dict[str, JavaField]:
    return {
        field.name: field
        for owner in reversed(supertypes(info))
        for field in declared_fields(owner)
        if field.access & visible and not field.access & ACC_SYNTHETIC
    }


def constructors_of(info: ClassInfo, visible: int) -> list[Overload]:
    return [
        method
        for method in declared_methods(info)
        if method.name == CONSTRUCTOR and method.access & visible
    ]


def virtual_methods(*infos: ClassInfo) -> list[Overload]:
    """For each name and descriptor, the method that a subclass of them all would inherit."""
    found: dict[tuple[str, str], Overload] = {}
    for owner in supertypes(*infos):
        for method in declared_methods(owner):
            is_virtual = not method.access & ACC_STATIC and method.name != CONSTRUCTOR
            if is_virtual and method.access & FOR_SUBCLASSES:
                key = method.name, method.descriptor
                if key not in found or _gives_way(found[key], method):
                    found[key] = method
    return list(found.values())


def _gives_way(earlier: Overload, later: Overload) -> bool:
    """Object's protected clone() does not implement that of an interface."""
    return bool(earlier.access & ACC_PROTECTED and later.owner.access & ACC_INTERFACE)


def functional_methods(info: ClassInfo) -> list[Overload]:
    """The abstract method of a functional interface, under each descriptor; else none."""
    if "functional" not in info.memo:
        methods = virtual_methods(info) if info.access & ACC_INTERFACE else []
        abstract = [method for method in methods if method.access & ACC_ABSTRACT]
        is_functional = len({(method.name, method.count) for method in abstract}) == 1
        info.memo["functional"] = abstract if is_functional else []
    found: list[Overload] = info.memo["functional"]
    return found
