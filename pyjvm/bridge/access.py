"""The part of pyjvm.JVM that reaches Java's classes and objects."""

from pyjvm.bridge.crossing import Machine


class Access:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine

    def _prepare_to_close(self) -> None:
        """Call this while Java can still run."""

    def _forget_objects(self) -> None:
        """Call this once Java has stopped for good, and before its memory is freed."""
