"""jpype.imports: `import java.util` and `from org.example import Thing`."""

import sys
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from pyjvm.compat.jpype.packages import JPackage, find_member
from pyjvm.compat.jpype.sessions import current

_domains = {name: name for name in ("java", "javax", "com", "org", "net", "edu", "gov", "mil")}


def registerDomain(mod: str, alias: str | None = None) -> None:
    """Let `import mod` give the Java package `alias`, whose own name Python may have taken."""
    _domains[mod] = alias or mod


class _Importer(MetaPathFinder, Loader):
    """The last finder to be asked, so that Java hides none of Python's modules."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        parent, _, _ = name.rpartition(".")
        first, dot, rest = name.partition(".")
        if parent and not isinstance(sys.modules.get(parent), JPackage):
            return None
        if not current().is_running:
            if first in _domains:
                message = f"the Java package {name!r} cannot be imported before startJVM"
                raise ModuleNotFoundError(message, name=name)
            return None
        found = find_member(_domains.get(first, first) + dot + rest)
        if found is None:
            return None
        return ModuleSpec(name, self, loader_state=found, is_package=True)

    def create_module(self, spec: ModuleSpec) -> Any:
        return spec.loader_state

    def exec_module(self, module: ModuleType) -> None:
        """It is complete already."""


FINDER = _Importer()
