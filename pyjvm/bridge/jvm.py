"""pyjvm.JVM: one VM in this process."""

import os
from collections.abc import Iterable

from pyjvm.bridge.access import Access
from pyjvm.bridge.crossing import Machine
from pyjvm.launcher.command_line import CommandLine


class JVM(Access):
    """A Java virtual machine. `options` are those of the `pyjvm` command."""

    __module__ = "pyjvm"

    def __init__(
        self, classpath: Iterable[str | os.PathLike[str]] = (), options: Iterable[str] = ()
    ) -> None:
        line = CommandLine(["-Xrs", "-cp", ":".join(map(os.fspath, classpath)), *options])
        line.configuration.complete()
        super().__init__(Machine(line.configuration))
