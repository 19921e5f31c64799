from pyjvm.bridge.calling.c_functions import CFunction as CFunction
from pyjvm.bridge.errors import JavaExit as JavaExit
from pyjvm.bridge.errors import VMClosedError as VMClosedError
from pyjvm.bridge.jvm import JVM as JVM
from pyjvm.bridge.mirrors.classes import JavaClass as JavaClass
from pyjvm.bridge.mirrors.roots import JavaObject as JavaObject
from pyjvm.bridge.wrappers.arrays import JavaArray as JavaArray
from pyjvm.bridge.wrappers.objects import JavaException as JavaException

__version__: str
