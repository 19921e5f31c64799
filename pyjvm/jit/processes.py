"""What the compiler's background processes have in common."""

import contextlib
import gc
import os
import signal
import sys
from collections.abc import Iterator

FIRST_INHERITED = 3


@contextlib.contextmanager
def detached() -> Iterator[None]:
    """Let go of the user's terminal and files. SIGALRM and SIGTERM raise SystemExit.

    At the end, the process kills itself together with any C compiler that it has left running.
    """
    os.setsid()
    os.closerange(FIRST_INHERITED, os.sysconf("SC_OPEN_MAX"))
    os.umask(0o077)
    for number in signal.SIGALRM, signal.SIGTERM:
        signal.signal(number, lambda *_: sys.exit())
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    # A batch's graphs all live until it is done, so only then is there anything to collect.
    gc.disable()
    gc.freeze()
    try:
        yield
    finally:
        os.killpg(0, signal.SIGKILL)
