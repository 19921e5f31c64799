"""Python objects that implement Java's interfaces."""

import functools
from collections.abc import Callable, Mapping
from typing import Any

from pyjvm import JVM, JavaClass
from pyjvm.bridge.mirrors.classes import java_class
from pyjvm.bridge.mirrors.members import virtual_methods
from pyjvm.bridge.names import ACC_FINAL, python_name
from pyjvm.compat.jpype.classes import resolve
from pyjvm.compat.jpype.sessions import current_vm


def _interfaces(*given: object) -> tuple[Any, ...]:
    groups = (item if isinstance(item, list | tuple) else [item] for item in given)
    found = tuple(resolve(item) for group in groups for item in group)
    if not found or not all(interface.class_.isInterface() for interface in found):
        raise TypeError(f"expected one or more Java interfaces, not {given}")
    return found


def _implementation(cls: type, interfaces: tuple[object, ...]) -> Any:
    names = {key: getattr(cls, key) for key in ("__module__", "__qualname__", "__doc__")}
    made = JavaClass(cls.__name__, (cls, *_interfaces(*interfaces)), names)
    if missing := ", ".join(sorted(made.__abstractmethods__)):
        raise NotImplementedError(f"{cls.__name__} must implement {missing}")
    return made


def JImplements(*interfaces: object, deferred: bool = False) -> Callable[[type], Any]:
    """A class decorator. With `deferred`, the VM is needed only once an instance is made."""

    def decorate(cls: type) -> Any:
        if not deferred:
            return _implementation(cls, interfaces)

        @functools.lru_cache(maxsize=1)
        def class_in(vm: JVM) -> Any:
            return _implementation(placeholder, interfaces)

        def new(kind: type, *arguments: object, **keywords: object) -> Any:
            made = kind if isinstance(kind, JavaClass) else class_in(current_vm())
            return super(placeholder, made).__new__(made)

        placeholder: Any = type(
            cls.__name__, (cls,), {"__new__": new, "__module__": cls.__module__}
        )
        return placeholder

    return decorate


def JOverride(method: Any = None, **options: object) -> Any:
    """A method overrides by its name alone, so this only marks it for the reader."""
    return JOverride if method is None else method


@functools.lru_cache(maxsize=256)
def _proxy_class(interfaces: tuple[Any, ...], names: frozenset[str]) -> Any:
    def forwarder(name: str) -> Callable[..., object]:
        return lambda self, *arguments: self._functions[name](*arguments)

    return JavaClass("JProxy", interfaces, {name: forwarder(name) for name in names})


def JProxy(intf: object, dict: Mapping[str, Any] | None = None, inst: object = None) -> Any:
    """An object whose methods are the functions in `dict`, or the methods of `inst`."""
    if (dict is None) == (inst is None):
        raise TypeError("JProxy takes either dict or inst")
    interfaces = _interfaces(intf)
    methods = virtual_methods(*map(java_class, interfaces))
    names = {python_name(method.name) for method in methods if not method.access & ACC_FINAL}
    functions = dict or {name: getattr(inst, name) for name in names if hasattr(inst, name)}
    proxy = _proxy_class(interfaces, frozenset(functions))()
    proxy._functions = functions
    return proxy
