"""Which classes get stubs, and what each inherits."""

import functools
from collections.abc import Iterable

from pyjvm.bridge.names import (
    ACC_ABSTRACT,
    ACC_INTERFACE,
    ACC_PUBLIC,
    ACC_STATIC,
    CONSTRUCTOR,
    python_name,
)
from pyjvm.bridge.wrappers.registry import OBJECT
from pyjvm.tools.stubs.library import Library
from pyjvm.tools.stubs.model import Class, Method, Type

Overloads = dict[str, dict[str, Method]]  # by name, and then by erasure


class Hierarchy:
    """The public classes of these names, all that they mention, and the supertypes of both."""

    def __init__(self, library: Library, names: Iterable[str]) -> None:
        self._library = library
        self.classes: dict[str, Class] = {}
        self.methods = functools.cache(self._methods)
        self.bases = functools.cache(self._bases)
        self._likeness = functools.cache(self._new_likeness)
        for name in names:
            found = library.find(name)
            if found and found.access & ACC_PUBLIC and found.outer is None:
                self._add(name)
        own = list(self.classes.values())
        for name in sorted({name for cls in own for name in cls.mentioned() if "/" in name}):
            self._add(name)

    def _add(self, name: str) -> None:
        cls = None if name in self.classes else self._library.find(name)
        if cls is None or not all(map(str.isidentifier, [*name.split("/")[:-1], cls.simple_name])):
            return
        if cls.outer:
            self._add(cls.outer)
            if cls.outer not in self.classes:
                return
        self.classes[name] = cls
        for related in (*(parent.name for parent in cls.supertypes), *cls.nested):
            self._add(related)

    def class_name(self, cls: Class) -> str:
        """A method hides a nested class of its name, which is then of use only as a type."""
        is_hidden = cls.outer is not None and cls.simple_name in self.methods(cls.outer)
        return f"{cls.simple_name}_type" if is_hidden else python_name(cls.simple_name)

    def parents(self, cls: Class) -> list[Type]:
        return [parent for parent in cls.supertypes if parent.name in self.classes]

    def _methods(self, name: str) -> Overloads:
        """Its own and those that it inherits, in terms of its own type variables."""
        cls = self.classes[name]
        found: Overloads = {}
        own = cls.bind(tuple(map(Type, cls.variables)))
        for method in cls.methods:
            found.setdefault(method.name, {})[method.erasure] = method.substitute(own)
        for parent in self.parents(cls):
            bindings = self.classes[parent.name].bind(parent.substitute(own).arguments)
            for method in self._heritable(parent.name):
                overloads = found.setdefault(method.name, {})
                inherited = method.substitute(bindings)
                if all(other.parameters != inherited.parameters for other in overloads.values()):
                    overloads.setdefault(method.erasure, inherited)
        return found

    def _heritable(self, name: str) -> list[Method]:
        hidden = ACC_STATIC if self.classes[name].access & ACC_INTERFACE else 0  # JLS 8.4.8
        return [
            method
            for overloads in self.methods(name).values()
            for method in overloads.values()
            if method.name != CONSTRUCTOR and not method.access & hidden
        ]

    def functional_method(self, kind: Type) -> Method | None:
        cls = self.classes[kind.name]
        if not cls.access & ACC_INTERFACE:
            return None
        abstract = [
            method
            for name, overloads in self.methods(kind.name).items()
            for erasure, method in overloads.items()
            if method.access & ACC_ABSTRACT and erasure not in self.methods(OBJECT).get(name, ())
        ]
        return abstract[0].substitute(cls.bind(kind.arguments)) if len(abstract) == 1 else None

    def _bases(self, name: str) -> list[Type]:
        """Its supertypes, without those that are implied or that Python could not put in order."""
        parents = self.parents(self.classes[name])
        likeness = [self._likeness(parent.name) for parent in parents]
        kept: dict[type, Type] = {}
        for parent, cls in zip(parents, likeness, strict=True):
            is_implied = any(other is not cls and issubclass(other, cls) for other in likeness)
            if not is_implied and _can_be_ordered((*kept, cls)):
                kept[cls] = parent
        return list(kept.values())

    def ancestry(self, cls: Class) -> int:
        """It is larger than that of any of its bases."""
        return len(self._likeness(cls.name).__mro__)

    def _new_likeness(self, name: str) -> type:
        """An empty Python class with the same tree of bases."""
        return type(name, tuple(self._likeness(base.name) for base in self.bases(name)), {})


def _can_be_ordered(bases: tuple[type, ...]) -> bool:
    try:
        type("Trial", bases, {})
    except TypeError:
        return False
    return True
