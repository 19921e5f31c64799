"""What the open VMs must do when their process forks or exits."""

from __future__ import annotations

import atexit
import gc
import os
from _thread import RLock

from pyjvm.bridge.machine import lifecycle
from pyjvm.bridge.machine.crossing import Machine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# Each with the function that runs its shutdown hooks, the oldest first.
_open: dict[Machine, Callable[[], None]] = {}
_forking: list[Machine] = []
_was_collecting: list[bool] = []
_fork_lock = RLock()


def register(machine: Machine, shut_down: Callable[[], None]) -> None:
    _open[machine] = shut_down


def unregister(machine: Machine) -> None:
    _open.pop(machine, None)


def _before_fork() -> None:
    """Python must not collect while Java is stopped, since that can call Java."""
    _fork_lock.acquire()
    _was_collecting.append(gc.isenabled())
    gc.disable()
    for machine in list(_open):
        if machine.is_open:
            lifecycle.prepare_fork(machine)
            _forking.append(machine)


def _after_fork(is_child: bool) -> None:
    while _forking:
        lifecycle.complete_fork(_forking.pop(), is_child)
    if _was_collecting.pop():
        gc.enable()
    _fork_lock.release()


def _at_exit() -> None:
    """Java's threads are not waited for, and the system takes the memory back."""
    while _open:
        machine, shut_down = _open.popitem()
        try:
            shut_down()
        finally:
            if machine.is_open:
                lifecycle.freeze(machine)


atexit.register(_at_exit)
os.register_at_fork(
    before=_before_fork,
    after_in_parent=lambda: _after_fork(is_child=False),
    after_in_child=lambda: _after_fork(is_child=True),
)
