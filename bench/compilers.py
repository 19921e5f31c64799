"""Waits for the compilers that a VM leaves running, which would slow the next measurement."""

import contextlib
import ctypes
import os

PR_SET_CHILD_SUBREAPER = 36


def adopt_compilers() -> None:
    """Become the parent of every process that a child leaves behind from now on."""
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def wait_for_compilers() -> None:
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
