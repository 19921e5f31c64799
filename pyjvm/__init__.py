"""A Java virtual machine for Python."""

__version__ = "0.1.0"

# The command imports this package too, so the API is loaded only when it is first used.
_MODULES = {
    "CFunction": "calling.c_functions",
    "JavaArray": "wrappers.arrays",
    "JavaClass": "mirrors.classes",
    "JavaException": "wrappers.objects",
    "JavaObject": "mirrors.roots",
    "JVM": "jvm",
    "JavaExit": "errors",
    "VMClosedError": "errors",
}
__all__ = [*_MODULES]


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'pyjvm' has no attribute {name!r}")
    value = getattr(__import__(f"pyjvm.bridge.{_MODULES[name]}", fromlist=[name]), name)
    globals()[name] = value
    return value


def __dir__() -> list[str]:
    return [*globals().keys() | _MODULES.keys()]
