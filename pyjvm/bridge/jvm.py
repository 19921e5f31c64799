"""pyjvm.JVM: one VM in this process."""

from __future__ import annotations

import os
import sys

from pyjvm.bridge.access import Access
from pyjvm.bridge.calling import program
from pyjvm.bridge.errors import JavaExit
from pyjvm.bridge.machine import control, lifecycle, output, process
from pyjvm.bridge.machine.crossing import Machine
from pyjvm.launcher import LaunchError
from pyjvm.launcher.command_line import NOTHING, QUERIES, CommandLine
from pyjvm.launcher.configuration import Configuration

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

Path = str | os.PathLike[str]


class JVM(Access):
    """A Java virtual machine, open until `close` or the end of a `with` block.

    `classpath` holds folders, jars and `folder/*`. `options` are those of the `pyjvm` command.
    With `redirect_output`, System.out and System.err write to sys.stdout and sys.stderr; by
    default they do if sys.stdout has been replaced, as in a notebook.
    """

    __module__ = "pyjvm"

    def __init__(
        self,
        classpath: Path | Iterable[Path] = (),
        options: Iterable[str] = (),
        *,
        redirect_output: bool | None = None,
    ) -> None:
        if redirect_output is None:
            redirect_output = sys.stdout is not sys.__stdout__
        words = [*(output.OPTIONS if redirect_output else ()), *_texts(options, "options")]
        configuration = _configure(classpath, words)
        machine = Machine()
        if not lifecycle.boot(machine, configuration):
            lifecycle.stop(machine, lambda: None)
            raise RuntimeError("the VM could not start, and has printed why")
        if redirect_output:
            control.redirect_output(machine, output.PythonOutput())
        try:
            super().__init__(machine)
        except BaseException:
            lifecycle.stop(machine, lambda: None)
            raise
        machine.on_vacant = self._stop
        process.register(machine, self._shut_down)

    def __enter__(self) -> JVM:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def closed(self) -> bool:
        """Whether `close` or Java's System.exit has ended the VM."""
        return not self._machine.is_open

    def close(self) -> None:
        """Run the shutdown hooks, end Java's threads, and give back all that the VM holds."""
        try:
            self._shut_down()
        finally:
            self._stop()

    def limit(self, seconds: float) -> control.Limit:
        """A `with` block in which this thread's calls raise TimeoutError once the time is up."""
        return control.Limit(self._machine, seconds)

    def run_main(self, main_class: object, arguments: Iterable[str] = ()) -> int:
        """Run a program, wait for the threads that it starts, and return its exit status.

        What `main` throws is raised. If the program calls System.exit, that closes the VM.
        """
        words = self.array("java.lang.String", _texts(arguments, "arguments"))
        try:
            program.run_main(self._info(main_class), words)
        except JavaExit as ending:
            return ending.status
        return 0

    def stats(self) -> dict[str, dict[str, float]]:
        """The counters of the heap, collections, classes, threads, tiers and compiler."""
        return control.take_stats(self._machine)

    def _shut_down(self) -> None:
        try:
            if self._machine.is_open:
                self._prepare_to_close()
                lifecycle.run_shutdown_hooks(self._machine)
        except JavaExit:  # a hook or another thread has halted the VM
            return

    def _stop(self) -> None:
        process.unregister(self._machine)
        lifecycle.stop(self._machine, self._forget_objects)


def _texts(items: Iterable[str], name: str) -> list[str]:
    texts = list(items)
    if isinstance(items, str) or not all(isinstance(text, str) for text in texts):
        raise TypeError(f"{name} must be a list of str, not {items!r}")
    return texts


def _configure(classpath: Path | Iterable[Path], options: list[str]) -> Configuration:
    entries = [classpath] if isinstance(classpath, str | os.PathLike) else classpath
    words = ["-Xrs", "-cp", ":".join(os.fspath(entry) for entry in entries), *options]
    if any("\0" in word for word in words):
        raise ValueError("a path or an option holds a NUL character")
    try:
        line = CommandLine(words)
        if line.mode != NOTHING or line.has(*QUERIES):
            raise LaunchError(f"options may not say what to run or to show: {options}")
        line.configuration.check_options()
        line.configuration.complete()
    except LaunchError as error:
        raise ValueError(str(error)) from None
    return line.configuration
