"""What a VM's own state raises in Python."""


class VMClosedError(RuntimeError):
    """The VM, or the VM of a Java object, has been closed."""

    __module__ = "pyjvm"


class JavaExit(Exception):
    """Java asked to end the process. Its VM has ended instead, and `status` is what it gave."""

    __module__ = "pyjvm"

    def __init__(self, status: int) -> None:
        super().__init__(status)
        self.status = status

    def __str__(self) -> str:
        return f"Java exited with status {self.status}"
