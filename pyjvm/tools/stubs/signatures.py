"""Generic signatures (JVMS 4.7.9.1), of which descriptors are a special case."""

import re
from collections.abc import Container

from pyjvm.tools.stubs.model import ANY, ARRAY, METHOD_VARIABLE, VARIABLE, Type

_END_OF_NAME = re.compile("[.;<>:]")


class Signature:
    """Reads one from left to right. A wildcard becomes its bound."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._place = 0
        self._own_variables: Container[str] = ()

    def _accept(self, letter: str) -> bool:
        found = self._text.startswith(letter, self._place)
        self._place += found
        return found

    def _name(self) -> str:
        name = _END_OF_NAME.split(self._text[self._place :], maxsplit=1)[0]
        self._place += len(name)
        return name

    def _types_until(self, end: str) -> tuple[Type, ...]:
        types = []
        while not self._accept(end):
            types.append(self.type())
        return tuple(types)

    def _variables(self) -> list[str]:
        names = []
        if self._accept("<"):
            while not self._accept(">"):
                names.append(self._name())
                self._bounds()
        return names

    def _bounds(self) -> None:
        if not self._accept(":"):
            raise ValueError(f"malformed signature {self._text}")
        if not self._text.startswith(":", self._place):
            self.type()
        while self._accept(":"):
            self.type()

    def _class_type(self, outer: str) -> Type:
        name = outer + self._name()
        arguments = self._types_until(">") if self._accept("<") else ()
        if self._accept("."):
            return self._class_type(f"{name}$")
        self._accept(";")
        return Type(name, arguments)

    def type(self) -> Type:
        letter = self._text[self._place : self._place + 1]
        self._place += 1
        match letter:
            case "":
                raise ValueError(f"malformed signature {self._text}")
            case "L":
                return self._class_type("")
            case "T":
                name = self._class_type("").name
                return Type((METHOD_VARIABLE if name in self._own_variables else VARIABLE) + name)
            case "[":
                return Type(ARRAY, (self.type(),))
            case "+" | "-":
                return self.type()
        return ANY if letter == "*" else Type(letter)

    def of_class(self) -> tuple[tuple[str, ...], tuple[Type, ...]]:
        """Its variables and its supertypes."""
        variables = tuple(VARIABLE + name for name in self._variables())
        supertypes = []
        while self._place < len(self._text):
            supertypes.append(self.type())
        return variables, tuple(supertypes)

    def of_method(self) -> tuple[tuple[Type, ...], Type]:
        """Its parameters and its result."""
        self._own_variables = self._variables()
        self._accept("(")
        return self._types_until(")"), self.type()
