"""What the compiler's processes have in common."""

import gc
import os
import signal
import sys

FIRST_INHERITED = 3


def defer_collection() -> None:
    """A batch's graphs all live until it is done, so only then is there anything to collect."""
    gc.disable()
    gc.freeze()


def detach() -> None:
    """Let go of the user's terminal and files. SIGALRM and SIGTERM raise SystemExit."""
    os.setsid()
    os.closerange(FIRST_INHERITED, os.sysconf("SC_OPEN_MAX"))
    for number in signal.SIGALRM, signal.SIGTERM:
        signal.signal(number, lambda *_: sys.exit())
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
