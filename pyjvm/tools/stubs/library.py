"""Reads classes with the JDK's java.lang.classfile, so none is loaded and none of its code runs."""

import functools
from typing import Any

from pyjvm import JVM, JavaException
from pyjvm.bridge.names import ACC_PUBLIC, ACC_STATIC, ACC_SYNTHETIC, parameter_descriptors
from pyjvm.tools.stubs.model import Class, Field, Method, Type
from pyjvm.tools.stubs.signatures import Signature

WIDE = ("J", "D")  # these take two local variables


class UnreadableError(Exception):
    """A jar or a class file is damaged."""


def _access(member: Any) -> int:
    return int(member.flags().flagsMask())


def _public(members: Any) -> list[Any]:
    return [m for m in members if _access(m) & (ACC_PUBLIC | ACC_SYNTHETIC) == ACC_PUBLIC]


def _optional_text(entry: Any) -> str:
    return str(entry.get().stringValue()) if entry.isPresent() else ""


class Library:
    """The classes of a VM's class path and of its JDK."""

    def __init__(self, vm: JVM) -> None:
        self._loader = vm.load("java.lang.ClassLoader").getSystemClassLoader()
        self._parser = vm.load("java.lang.classfile.ClassFile").of()
        self._attributes = vm.load("java.lang.classfile.Attributes")
        self.find = functools.cache(self._read)

    def _read(self, name: str) -> Class | None:
        try:
            stream = self._loader.getResourceAsStream(f"{name}.class")
            if stream is None:
                return None
            with stream:
                found = self._class(self._parser.parse(stream.readAllBytes()))
        except (JavaException, ValueError) as error:
            raise UnreadableError(f"cannot read the class {name}: {error}") from None
        return found if found.name == name else None

    def _attribute(self, element: Any, name: str) -> Any:
        return element.findAttribute(getattr(self._attributes, name)()).orElse(None)

    def _signature(self, element: Any, erased: str) -> Signature:
        generic = self._attribute(element, "signature")
        return Signature(erased if generic is None else generic.signature().stringValue())

    def _class(self, model: Any) -> Class:
        name = model.thisClass().asInternalName()
        access, outer, simple_name = _access(model), None, name.rpartition("/")[2]
        nested = []
        table = self._attribute(model, "innerClasses")
        for entry in () if table is None else table.classes():
            inner = entry.innerClass().asInternalName()
            owner = entry.outerClass().orElse(None)
            owner_name = owner and owner.asInternalName()
            if inner == name:
                access, outer = entry.flagsMask(), owner_name
                simple_name = _optional_text(entry.innerName())
            elif owner_name == name and entry.flagsMask() & ACC_PUBLIC:
                nested.append(inner)
        parents = filter(None, [model.superclass().orElse(None), *model.interfaces()])
        erased = "".join(f"L{parent.asInternalName()};" for parent in parents)
        variables, supertypes = self._signature(model, erased).of_class()
        fields = tuple(map(self._field, _public(model.fields())))
        methods = tuple(map(self._method, _public(model.methods())))
        return Class(
            name, access, outer, simple_name, variables, supertypes, tuple(nested), fields, methods
        )

    def _field(self, field: Any) -> Field:
        kind = self._signature(field, field.fieldType().stringValue()).type()
        return Field(field.fieldName().stringValue(), _access(field), kind)

    def _method(self, method: Any) -> Method:
        descriptor = method.methodType().stringValue()
        erased = parameter_descriptors(descriptor)
        parameters, result = self._signature(method, descriptor).of_method()
        # The signature of an inner class's constructor leaves out the enclosing instance.
        implicit: list[Type] = [
            Signature(text).type() for text in erased[: len(erased) - len(parameters)]
        ]
        names = self._parameter_names(method, erased)
        name = method.methodName().stringValue()
        return Method(
            name, _access(method), (*implicit, *parameters), names, result, "".join(erased)
        )

    def _parameter_names(self, method: Any, erased: list[str]) -> tuple[str, ...]:
        """They are there if javac had -parameters or -g."""
        if declared := self._attribute(method, "methodParameters"):
            return tuple(_optional_text(entry.name()) for entry in declared.parameters())
        code = method.code().orElse(None) if erased else None
        table = code and self._attribute(code, "localVariableTable")
        if table is None:
            return ()
        by_slot = {entry.slot(): entry for entry in table.localVariables() if entry.startPc() == 0}
        names, slot = [], 0 if _access(method) & ACC_STATIC else 1
        for descriptor in erased:
            names.append(by_slot[slot].name().stringValue() if slot in by_slot else "")
            slot += 2 if descriptor in WIDE else 1
        return tuple(names)
