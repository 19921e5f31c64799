"""What JPype keeps once in a process: the VM and its class path."""

import sys

from pyjvm import JVM, JavaClass

IS_PACKAGE = "_is_java_package"  # an attribute of JPackage


class JVMNotRunning(RuntimeError):
    """Java was needed before startJVM, or after shutdownJVM."""


class Session:
    """Inside `with session:`, the module has this VM and class path, which start out as none.

    The block applies to all threads, and may be entered again. Java objects work outside it too.
    """

    def __init__(self) -> None:
        self.vm: JVM | None = None
        self.class_path: list[str] = []
        self.members: dict[str, object] = {}  # the classes and packages found so far, by name

    def __enter__(self) -> "Session":
        forget_imports()
        _entered.append(self)
        return self

    def __exit__(self, *exception: object) -> None:
        forget_imports()
        _entered.pop()

    @property
    def is_running(self) -> bool:
        return self.vm is not None and not self.vm.closed


_entered = [Session()]


def current() -> Session:
    return _entered[-1]


def current_vm() -> JVM:
    """The pyjvm.JVM that startJVM started."""
    vm = current().vm
    if vm is None or vm.closed:
        raise JVMNotRunning("Java Virtual Machine is not running")
    return vm


def forget_imports() -> None:
    """The next VM has other classes and packages."""
    for name, module in list(sys.modules.items()):
        if hasattr(type(module), IS_PACKAGE) or isinstance(module, JavaClass):
            del sys.modules[name]
