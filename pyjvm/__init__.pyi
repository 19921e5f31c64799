from pyjvm.bridge.arrays import JavaArray as JavaArray
from pyjvm.bridge.c_functions import CFunction as CFunction
from pyjvm.bridge.classes import JavaClass as JavaClass
from pyjvm.bridge.errors import JavaExit as JavaExit
from pyjvm.bridge.errors import VMClosedError as VMClosedError
from pyjvm.bridge.jvm import JVM as JVM
from pyjvm.bridge.objects import JavaException as JavaException
from pyjvm.bridge.roots import JavaObject as JavaObject

__version__: str
