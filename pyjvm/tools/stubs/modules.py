"""The text of one package's .pyi file."""

from collections.abc import Iterator, Sequence

from pyjvm.bridge.names import ACC_FINAL, ACC_STATIC, ACC_VARARGS, CONSTRUCTOR, python_name
from pyjvm.bridge.wrappers.registry import OBJECT
from pyjvm.tools.stubs.annotations import ANYTHING, Annotations
from pyjvm.tools.stubs.hierarchy import Hierarchy
from pyjvm.tools.stubs.model import ANY, ARRAY, METHOD_VARIABLE, Class, Method, Type

HEADER = """\
# Written by pyjvm-tool stubs. Java's rules for overriding and overloading are not Python's:
# mypy: disable-error-code="override, assignment, overload-overlap, overload-cannot-match, misc"
import builtins as _builtins
import collections.abc as _abc
import decimal as _decimal
import os as _os
import typing as _typing

import pyjvm as _pyjvm
import typing_extensions as _extensions
"""
_SIZED = (
    "__len__(self) -> _builtins.int",
    "__contains__(self, item: _builtins.object, /) -> _builtins.bool",
)
_ITERABLE = ("__iter__(self) -> _abc.Iterator[{0}]",)
_ITERATOR = (*_ITERABLE, "__next__(self) -> {0}")
_PATH = ("__fspath__(self) -> _builtins.str",)
# The fields are the class's type variables.
_PROTOCOLS = {
    "java/io/File": _PATH,
    "java/nio/file/Path": _PATH,
    "java/lang/AutoCloseable": (
        "__enter__(self) -> _typing.Self",
        "__exit__(self, *exception: _builtins.object) -> None",
    ),
    "java/lang/Comparable": tuple(
        f"__{name}__(self, other: {{0}}, /) -> _builtins.bool" for name in ("lt", "le", "gt", "ge")
    ),
    "java/lang/Iterable": _ITERABLE,
    "java/util/stream/BaseStream": _ITERABLE,
    "java/util/Iterator": _ITERATOR,
    "java/util/Enumeration": _ITERATOR,
    "java/util/Collection": _SIZED,
    "java/util/List": (
        "__getitem__(self, index: _builtins.int, /) -> {0}",
        "__setitem__(self, index: _builtins.int, item: {0}, /) -> None",
        "append(self, item: {0}, /) -> None",
    ),
    "java/util/Map": (
        *_SIZED,
        *_ITERABLE,
        "__getitem__(self, key: {0}, /) -> {1}",
        "__setitem__(self, key: {0}, value: {1}, /) -> None",
        "keys(self) -> _abc.Collection[{0}]",
        "items(self) -> _abc.ItemsView[{0}, {1}]",
    ),
}
_ROOTS = {OBJECT: "_pyjvm.JavaObject", "java/lang/Throwable": "_pyjvm.JavaException"}
_PUNCTUATION = str.maketrans("[],*", "    ")
_NARROW_FIRST = {"Z": 0, "B": 1, "S": 1, "I": 1, "J": 1, OBJECT: 3}  # the rest come before Object


def _is_attribute(name: str) -> bool:
    return name.isidentifier() and not name.startswith("__")


def _parameter_names(method: Method) -> list[str]:
    names = [python_name(name) for name in method.parameter_names]
    count = len(method.parameters)
    if len(set(names) - {"self"}) == len(names) == count and all(map(_is_attribute, names)):
        return names
    return [f"argument{number}" for number in range(1, count + 1)]


def _without_loose_variables(kind: Type, bound: set[str]) -> Type:
    if kind.name.startswith(METHOD_VARIABLE) and kind.name not in bound:
        return ANY
    return Type(kind.name, tuple(_without_loose_variables(part, bound) for part in kind.arguments))


class Module:
    def __init__(self, hierarchy: Hierarchy, classes: Sequence[Class]) -> None:
        self._hierarchy = hierarchy
        self._classes = sorted(classes, key=lambda cls: (hierarchy.ancestry(cls), cls.name))
        self._annotations = Annotations(hierarchy)

    def text(self) -> str:
        body = [
            line
            for cls in self._classes
            if cls.outer is None
            for line in ("", *self._class(cls, 0))
        ]
        imports = [
            f"import {name} as {alias}" for name, alias in sorted(self._annotations.modules.items())
        ]
        variables = [
            f'{name} = _typing.TypeVar("{name}")' for name in sorted(self._annotations.variables)
        ]
        return "\n".join([HEADER, *imports, "", *variables, *body, ""])

    def _class(self, cls: Class, depth: int) -> Iterator[str]:
        """Nested classes come first, since mypy cannot always see one that comes later."""
        nested = [other for other in self._classes if other.outer == cls.name]
        lines = [line for other in nested for line in self._class(other, depth + 1)]
        self._annotations.depth = depth
        variables = [self._annotations.result(Type(name)) for name in cls.variables]
        own = cls.bind(tuple(map(Type, cls.variables)))
        bases = [
            self._annotations.java_class(base.substitute(own))
            for base in self._hierarchy.bases(cls.name)
        ]
        bases += [_ROOTS[cls.name]] if cls.name in _ROOTS else []
        bases = bases or [ANYTHING]  # its superclass was not found
        bases += [f"_typing.Generic[{', '.join(variables)}]"] if variables else []
        lines += [*self._fields(cls, own), *self._methods(cls)]
        lines += [f"def {text.format(*variables)}: ..." for text in _PROTOCOLS.get(cls.name, ())]
        yield f"class {self._hierarchy.class_name(cls)}({', '.join(bases)}):"
        yield from (f"    {line}" for line in lines or ["..."])

    def _fields(self, cls: Class, own: dict[str, Type]) -> Iterator[str]:
        if cls.name == OBJECT:
            yield f"class_: _typing.ClassVar[{ANYTHING}]"
        taken = {*self._hierarchy.methods(cls.name)}
        nested = {other.simple_name for other in self._classes if other.outer == cls.name}
        for field in cls.fields:
            if _is_attribute(field.name) and field.name not in nested:
                name = f"{field.name}_" if field.name in taken else python_name(field.name)
                kind = self._annotations.result(field.type.substitute(own))
                if field.access & ACC_FINAL:
                    yield f"{name}: _typing.Final[{kind}] = ..."
                else:
                    yield (
                        f"{name}: _typing.ClassVar[{kind}]"
                        if field.access & ACC_STATIC
                        else f"{name}: {kind}"
                    )

    def _methods(self, cls: Class) -> Iterator[str]:
        """A Python method hides all of its name, so one that differs repeats what it inherits."""
        declared = {method.name for method in cls.methods}
        bases = [self._hierarchy.methods(base.name) for base in self._hierarchy.bases(cls.name)]
        for name, overloads in sorted(self._hierarchy.methods(cls.name).items()):
            inherited = next((base[name] for base in bases if name in base), {})
            if name == CONSTRUCTOR:
                yield from self._overloads("__init__", list(overloads.values()))
            elif _is_attribute(name) and (name in declared or overloads.keys() != inherited.keys()):
                yield from self._overloads(python_name(name), list(overloads.values()))

    def _overloads(self, name: str, methods: list[Method]) -> Iterator[str]:
        """Python cannot mix static overloads with others, and static ones suit both uses."""
        methods.sort(
            key=lambda m: (
                m.access & ACC_VARARGS,
                [_NARROW_FIRST.get(p.name, 2) for p in m.parameters],
            )
        )
        is_static = any(method.access & ACC_STATIC for method in methods)
        distinct: dict[tuple[str, ...], Method] = {}
        for method in methods:
            distinct.setdefault(self._parameter_types(method), method)
        for types, method in distinct.items():
            yield from ["@_typing.overload"] * (len(distinct) > 1)
            yield from ["@_builtins.staticmethod"] * is_static
            parameters = _parameter_list(method, types, is_static)
            yield f"def {name}({parameters}) -> {self._result(method)}: ..."

    def _parameter_types(self, method: Method) -> tuple[str, ...]:
        types = [self._annotations.parameter(kind) for kind in method.parameters]
        if _is_spread(method):
            types[-1] = (
                f"*{self._annotations.parameter(method.parameters[-1].arguments[0])} | {types[-1]}"
            )
        return tuple(types)

    def _result(self, method: Method) -> str:
        """A variable that no argument settles could be anything."""
        given = " ".join(self._parameter_types(method)).translate(_PUNCTUATION).split()
        variables = (name for name in method.result.names() if name.startswith(METHOD_VARIABLE))
        bound = {name for name in variables if self._annotations.result(Type(name)) in given}
        return self._annotations.result(_without_loose_variables(method.result, bound))


def _is_spread(method: Method) -> bool:
    return bool(
        method.access & ACC_VARARGS and method.parameters and method.parameters[-1].name == ARRAY
    )


def _parameter_list(method: Method, types: Sequence[str], is_static: bool) -> str:
    """Java has no keyword arguments."""
    words = [
        f"{name}: {kind.lstrip('*')}"
        for name, kind in zip(_parameter_names(method), types, strict=True)
    ]
    rest = [f"*{words.pop()}"] if _is_spread(method) else []
    return ", ".join([*["self"] * (not is_static), *words, *["/"] * bool(words), *rest])
