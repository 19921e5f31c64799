"""JPype's interface on pyjvm. After `install()`, this is what `import jpype` gives."""

import sys

from pyjvm import JavaException as JException
from pyjvm.compat.jpype import config, imports, types
from pyjvm.compat.jpype.classes import JArray, JClass, JObject, JString
from pyjvm.compat.jpype.lifecycle import (
    JVMNotFoundException,
    JVMNotSupportedException,
    addClassPath,
    attachThreadToJVM,
    detachThreadFromJVM,
    getClassPath,
    getDefaultJVMPath,
    getJVMVersion,
    isJVMStarted,
    isThreadAttachedToJVM,
    setupGuiEnvironment,
    shutdownGuiEnvironment,
    shutdownJVM,
    startJVM,
)
from pyjvm.compat.jpype.packages import JPackage
from pyjvm.compat.jpype.primitives import (
    JBoolean,
    JByte,
    JChar,
    JDouble,
    JFloat,
    JInt,
    JLong,
    JShort,
)
from pyjvm.compat.jpype.proxies import JImplements, JOverride, JProxy
from pyjvm.compat.jpype.sessions import JVMNotRunning
from pyjvm.compat.jpype.sessions import Session as Session
from pyjvm.compat.jpype.sessions import current_vm as current_vm

__version__ = "1.8.1"  # of the JPype that it follows
__all__ = [
    "JArray",
    "JBoolean",
    "JByte",
    "JChar",
    "JClass",
    "JDouble",
    "JException",
    "JFloat",
    "JImplements",
    "JInt",
    "JLong",
    "JObject",
    "JOverride",
    "JPackage",
    "JProxy",
    "JShort",
    "JString",
    "JVMNotFoundException",
    "JVMNotRunning",
    "JVMNotSupportedException",
    "addClassPath",
    "attachThreadToJVM",
    "detachThreadFromJVM",
    "getClassPath",
    "getDefaultJVMPath",
    "getJVMVersion",
    "isJVMStarted",
    "isThreadAttachedToJVM",
    "java",
    "javax",
    "setupGuiEnvironment",
    "shutdownGuiEnvironment",
    "shutdownJVM",
    "startJVM",
]

java = JPackage("java")
javax = JPackage("javax")


def install() -> None:
    """Make `import jpype` give this module, whether or not JPype is installed."""
    module = sys.modules[__name__]
    if sys.modules.setdefault("jpype", module) is not module:
        raise RuntimeError("JPype itself has been imported: call install() before that")
    sys.modules.update({"jpype.config": config, "jpype.imports": imports, "jpype.types": types})
    if imports.FINDER not in sys.meta_path:
        sys.meta_path.append(imports.FINDER)
