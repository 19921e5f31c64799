"""Starting and ending the VM, and its class path."""

import os
import sys
from collections.abc import Callable, Iterable

from pyjvm import JVM, _vm
from pyjvm.compat.jpype.results import adapt
from pyjvm.compat.jpype.sessions import current, current_vm, forget_imports
from pyjvm.launcher.command_line import expand_wildcards

Path = str | os.PathLike[str]
CLASS_PATH_OPTION = "-Djava.class.path="


class JVMNotFoundException(ValueError):
    """For `except` clauses: pyjvm is always found."""


class JVMNotSupportedException(ValueError):
    """For `except` clauses: pyjvm is always supported."""


def startJVM(
    *jvmargs: Path | None,
    jvmpath: Path | None = None,
    classpath: Path | Iterable[Path] | None = None,
    ignoreUnrecognized: bool = False,
    convertStrings: bool = False,
    interrupt: bool = True,
) -> None:
    """The path of a JVM is ignored, and so is `interrupt`: Ctrl-C raises KeyboardInterrupt."""
    session = current()
    if session.is_running:
        raise OSError("JVM is already started")
    words = [os.fspath(word or "") for word in jvmargs]
    if words and not words[0].startswith("-"):
        del words[0]
    given = [word for word in words if word.startswith(CLASS_PATH_OPTION)]
    options = [word for word in words if word not in given]
    if given and classpath is not None:
        raise TypeError("classpath specified twice")
    if given:
        classpath = given[-1].removeprefix(CLASS_PATH_OPTION)
    if ignoreUnrecognized:
        options.insert(0, "-XX:+IgnoreUnrecognizedVMOptions")
    entries = [classpath] if isinstance(classpath, str | os.PathLike) else [*(classpath or ())]
    try:
        vm = JVM([*entries, *_class_path(env=classpath is None)], options)
    except ValueError as error:
        raise RuntimeError(f"Unable to start JVM: {error}") from None
    adapt(vm, convertStrings)
    forget_imports()
    session.members.clear()
    session.vm = vm


def shutdownJVM() -> None:
    """Unlike JPype's, the VM can be started again."""
    session = current()
    if session.vm is not None:
        session.vm.close()
    forget_imports()
    session.members.clear()


def isJVMStarted() -> bool:
    return current().is_running


def addClassPath(path: Path) -> None:
    """A relative path starts at the caller's file. One that does not exist is ignored by Java."""
    caller = sys._getframe(1).f_globals.get("__file__") or ""
    entry = os.path.abspath(os.path.join(os.path.dirname(caller), path))
    session = current()
    session.class_path.append(entry)
    if session.is_running:
        for found in filter(os.path.exists, expand_wildcards(entry).split(os.pathsep)):
            current_vm().add_classpath(found)


def _class_path(env: bool) -> list[str]:
    inherited = os.environ.get("CLASSPATH", "").split(os.pathsep) if env else []
    return [*current().class_path, *filter(None, inherited)]


def getClassPath(env: bool = True) -> str:
    """What addClassPath was given, and with `env` the variable CLASSPATH."""
    return os.pathsep.join(map(expand_wildcards, _class_path(env)))


def getDefaultJVMPath() -> str:
    return _vm.__file__


def getJVMVersion() -> tuple[int, ...]:
    if not isJVMStarted():
        return 0, 0, 0
    version = current_vm().load("java.lang.Runtime").version()
    return version.feature(), version.interim(), version.update()


def isThreadAttachedToJVM() -> bool:
    """Every thread may call Java: it is attached when it first does, and detached when it ends."""
    return isJVMStarted()


def attachThreadToJVM() -> None:
    current_vm().load("java.lang.Thread").currentThread()


def detachThreadFromJVM() -> None:
    """A thread that is not in a call holds nothing up, so it stays attached until it ends."""


def setupGuiEnvironment(callback: Callable[[], object]) -> None:
    """Only macOS needs an event loop around it."""
    callback()


def shutdownGuiEnvironment() -> None:
    """There is no event loop to stop: see setupGuiEnvironment."""
