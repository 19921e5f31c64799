"""The part of pyjvm.JVM that reaches Java's classes and objects."""

from __future__ import annotations

import gc
import os

from pyjvm.bridge.callbacks import cycles
from pyjvm.bridge.callbacks.peer_classes import find_carrier
from pyjvm.bridge.calling.calls import declared_methods
from pyjvm.bridge.calling.conversions import Cast, convert
from pyjvm.bridge.calling.methods import InstanceMethods
from pyjvm.bridge.machine.crossing import Machine
from pyjvm.bridge.mirrors.classes import JavaClass, build_class, java_class, new_array
from pyjvm.bridge.pickling import open_realms
from pyjvm.bridge.wrappers.objects import ClassInfo, Realm, mirrored
from pyjvm.bridge.wrappers.registry import find, find_by_source_name, system_loader
from pyjvm.launcher.command_line import expand_wildcards

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

OLDEST_GENERATION = 2
APPEND_TO_CLASS_PATH = "appendToClassPathForInstrumentation"


def _collect_with_python(phase: str, details: dict[str, int]) -> None:
    """A full collection in Python takes in the cycles that pass through Java."""
    if phase == "start" and details["generation"] == OLDEST_GENERATION:
        for realm in list(open_realms.values()):
            if realm.machine.is_open and cycles.holds_python_objects(realm):
                cycles.collect(realm)


gc.callbacks.append(_collect_with_python)


class Access:
    """A Java type may be given as a name, as a class from `load`, or as a java.lang.Class."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._realm = Realm(machine, build_class, convert, find_carrier)
        self._name = os.urandom(16)
        open_realms[self._name] = self._realm

    def _info(self, kind: object) -> ClassInfo:
        self._realm.check_open()
        if isinstance(kind, str):
            return find_by_source_name(self._realm, kind)
        info = java_class(kind) if isinstance(kind, JavaClass) else mirrored(kind)
        if info.realm is not self._realm:
            raise TypeError(f"this {info.name} belongs to another VM")
        return info

    def load(self, kind: object) -> Any:
        """The Python class for a name such as "java.util.Map.Entry" or "int[]"."""
        return self._info(kind).python

    def array(self, element: object, source: object) -> Any:
        """A Java array: of so many zeros or nulls if `source` is an int, or else of its values."""
        return new_array(self._info(element).array_type.python, source)

    def cast(self, value: object, kind: object) -> Any:
        """The value as an argument of exactly that type, to choose an overload or a box."""
        return Cast(value, self._info(kind))

    def add_classpath(self, path: str | os.PathLike[str]) -> None:
        """Add a folder, a jar or folder/* to the end of the class path."""
        entries = expand_wildcards(os.path.abspath(path)).split(os.pathsep)
        for entry in entries:
            if not os.path.exists(entry):
                raise FileNotFoundError(f"no such folder or jar for the class path: {entry}")
        loaders = self._info("jdk.internal.loader.ClassLoaders$AppClassLoader")
        append = [m for m in declared_methods(loaders) if m.name == APPEND_TO_CLASS_PATH]
        loader: Any = system_loader(self._realm)
        while not isinstance(loader, loaders.python):  # -Djava.system.class.loader
            loader = loader.getParent()
        system = find(self._realm, "java/lang/System").python
        for entry in entries:
            InstanceMethods(loaders, APPEND_TO_CLASS_PATH, append)(loader, entry)
            known = str(system.getProperty("java.class.path", ""))
            system.setProperty("java.class.path", f"{known}{os.pathsep}{entry}" if known else entry)

    def convert_results(self, kind: object, converter: Callable[[Any], object] | None) -> None:
        """Replace what instances of a type become in Python; None restores the default.

        The converter is given the Java object itself, even if it is a String or a box; only a
        subclass of int, float or str is given a box's value. What it returns goes back to Java as
        the result of its `__java__()` method, if it has one.
        """
        self._realm.set_converter(self._info(kind), converter)

    def collect(self) -> None:
        """Collect Java's garbage, with the cycles that pass through Python objects."""
        cycles.collect(self._realm)

    def _prepare_to_close(self) -> None:
        """Call this while Java can still run. It fetches what tracebacks will show."""
        for exception in self._realm.live_exceptions():
            exception._keep_description()

    def _forget_objects(self) -> None:
        """Call this once Java has stopped for good, and before its memory is freed."""
        open_realms.pop(self._name, None)
        self._realm.close()
