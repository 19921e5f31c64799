"""What a VM's own state raises in Python."""


class VMClosedError(RuntimeError):
    """The VM, or the VM of a Java object, has been closed."""

    __module__ = "pyjvm"
