"""Java classes, objects and arrays as Python objects.

The Cython modules of this package are linked into the file of pyjvm._vm, so that they call the
VM directly. Each is initialised when it is first imported.
"""

import sys
from importlib.machinery import ExtensionFileLoader, ModuleSpec

from pyjvm import _vm


class _LinkedModules:
    """The last finder to be asked, so it sees only the names that have no file of their own."""

    @staticmethod
    def find_spec(name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name.rpartition(".")[0] != __name__:
            return None
        return ModuleSpec(name, ExtensionFileLoader(name, _vm.__file__), origin=_vm.__file__)


sys.meta_path.append(_LinkedModules)
