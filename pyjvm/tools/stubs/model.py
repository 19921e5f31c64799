"""What a stub needs to know of a class."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from pyjvm.bridge.wrappers.registry import OBJECT

ARRAY = "["
VARIABLE = "variable "  # before the name of a class's type variable
METHOD_VARIABLE = "method variable "


class Type(NamedTuple):
    """`name` is a primitive's code, an internal name, a variable, or ARRAY with one argument."""

    name: str
    arguments: tuple["Type", ...] = ()

    def substitute(self, bindings: Mapping[str, "Type"]) -> "Type":
        """A class's variable that has no binding is that of a raw type, or of an outer class."""
        if self.name.startswith(VARIABLE):
            return bindings.get(self.name, ANY)
        return Type(self.name, tuple(argument.substitute(bindings) for argument in self.arguments))

    def names(self) -> Iterator[str]:
        yield self.name
        for argument in self.arguments:
            yield from argument.names()


ANY = Type(OBJECT)


class Field(NamedTuple):
    name: str
    access: int
    type: Type


class Method(NamedTuple):
    name: str
    access: int
    parameters: tuple[Type, ...]
    parameter_names: tuple[str, ...]
    result: Type
    erasure: str  # the descriptor's parameters

    def substitute(self, bindings: Mapping[str, Type]) -> "Method":
        parameters = tuple(parameter.substitute(bindings) for parameter in self.parameters)
        return self._replace(parameters=parameters, result=self.result.substitute(bindings))


@dataclass(frozen=True, eq=False)
class Class:
    name: str
    access: int
    outer: str | None
    simple_name: str
    variables: tuple[str, ...]
    supertypes: tuple[Type, ...]  # the superclass first
    nested: tuple[str, ...]  # the public ones
    fields: tuple[Field, ...]
    methods: tuple[Method, ...]

    def bind(self, arguments: tuple[Type, ...]) -> dict[str, Type]:
        return dict(zip(self.variables, arguments, strict=False))

    def mentioned(self) -> set[str]:
        types = [*self.supertypes, *(field.type for field in self.fields)]
        types += [kind for method in self.methods for kind in (*method.parameters, method.result)]
        return {name for kind in types for name in kind.names()}
