"""Java's packages as Python modules."""

import functools
import os
import zipfile
from collections.abc import Iterable
from keyword import iskeyword
from types import ModuleType
from typing import Any

from pyjvm import JVM
from pyjvm.compat.jpype.classes import JClass
from pyjvm.compat.jpype.sessions import current, current_vm

Tree = dict[str, set[str]]  # the names in each package


def _tree(names: Iterable[str]) -> Tree:
    tree: Tree = {}
    for name in names:
        while name:
            name, _, last = name.rpartition(".")
            tree.setdefault(name, set()).add(last)
    return tree


@functools.cache
def _jar_tree(path: str, modified: float) -> Tree:
    """A jar need not have entries for its folders, so its class loader cannot tell."""
    if not zipfile.is_zipfile(path):
        return {}
    with zipfile.ZipFile(path) as jar:
        files = [name for name in jar.namelist() if name.endswith(".class") and "$" not in name]
    return _tree(name.removesuffix(".class").replace("/", ".") for name in files)


@functools.lru_cache(maxsize=1)
def _library_tree(vm: JVM) -> Tree:
    modules = vm.load("java.lang.ModuleLayer").boot().modules()
    return _tree(str(name) for module in modules for name in module.getPackages().toArray())


def _names_in(package: str) -> set[str]:
    """Its subpackages, and its classes on the class path."""
    vm = current_vm()
    names = set(_library_tree(vm).get(package, ()))
    class_path = str(vm.load("java.lang.System").getProperty("java.class.path"))
    for entry in filter(None, class_path.split(os.pathsep)):
        if os.path.isfile(entry):
            names.update(_jar_tree(entry, os.path.getmtime(entry)).get(package, ()))
        elif os.path.isdir(folder := os.path.join(entry, *package.split("."))):
            names.update(file.removesuffix(".class") for file in os.listdir(folder))
    return {name for name in names if name.isidentifier()}


def _look_up(name: str) -> object:
    package, _, last = name.rpartition(".")
    loaders = current_vm().load("java.lang.ClassLoader")
    path = name.replace(".", "/")
    if loaders.getSystemResource(f"{path}.class") is not None:
        return JClass(name)
    # The loader also knows the jars that a manifest names.
    if last in _library_tree(current_vm()).get(package, ()) or loaders.getSystemResource(
        f"{path}/"
    ):
        return JPackage(name)
    return JPackage(name) if last in _names_in(package) else None


def find_member(name: str) -> Any:
    """The class or the package of a full name, or None. A keyword in it has an underscore."""
    members = current().members
    if name not in members:
        parts = (
            part[:-1] if iskeyword(part[:-1]) and part[-1] == "_" else part
            for part in name.split(".")
        )
        found = _look_up(".".join(parts))
        if found is None:
            return None
        members[name] = found
    return members[name]


class JPackage(ModuleType):
    """Its attributes are the classes and packages in it, in whichever VM is current."""

    _is_java_package = True

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._java_name = name

    def __getattr__(self, name: str) -> Any:
        found = None if name.startswith("__") else find_member(f"{self._java_name}.{name}")
        if found is None:
            raise AttributeError(f"Java package {self._java_name!r} has no attribute {name!r}")
        return found

    def __setattr__(self, name: str, value: object) -> None:
        """The import system stores each member here, where it would outlive its VM."""
        if name.startswith("_"):
            super().__setattr__(name, value)

    def __dir__(self) -> list[str]:
        return sorted(_names_in(self._java_name))

    def __repr__(self) -> str:
        return f"<java package {self._java_name!r}>"

    def __str__(self) -> str:
        return self._java_name
