"""Java classes, objects and arrays as Python objects.

The Cython modules of this package are linked into the file of pyjvm._vm, so that they call the
VM directly. Each is initialised when it is first imported.

All that is imported here delays the first JVM(), and `typing`, `collections` or `importlib` would
take longer than the VM's boot. So names for annotations are imported for the type checker alone.
"""

from __future__ import annotations

import sys

from pyjvm import _vm

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from typing import Any


class _LinkedModules:
    """The last finder to be asked, so it sees only the names that have no file of their own."""

    @staticmethod
    def find_spec(name: str, path: object, target: object = None) -> ModuleSpec | None:
        if not name.startswith(f"{__name__}."):
            return None
        model: Any = _vm.__spec__
        spec: ModuleSpec = type(model)(name, type(model.loader)(name, model.origin))
        spec.origin = model.origin
        return spec


sys.meta_path.append(_LinkedModules)
