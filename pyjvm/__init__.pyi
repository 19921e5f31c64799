from pyjvm.bridge.errors import JavaExit as JavaExit
from pyjvm.bridge.errors import VMClosedError as VMClosedError
from pyjvm.bridge.jvm import JVM as JVM

__version__: str
