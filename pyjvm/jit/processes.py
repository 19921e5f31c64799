"""What the compiler's processes have in common."""

import gc
import os
import signal
import sys

FIRST_INHERITED = 3
KILLED = 128  # plus the signal, as shells give it


def defer_collection() -> None:
    """A batch's graphs all live until it is done, so only then is there anything to collect."""
    gc.disable()
    gc.freeze()


def exit_on(*signals: signal.Signals) -> None:
    """Make them raise SystemExit, so that the C compilers are stopped too."""
    for number in signals:
        signal.signal(number, lambda received, _: sys.exit(KILLED + received))


def detach() -> None:
    """Let go of the user's terminal and files. SIGALRM and SIGTERM raise SystemExit."""
    os.setsid()
    os.closerange(FIRST_INHERITED, os.sysconf("SC_OPEN_MAX"))
    exit_on(signal.SIGALRM, signal.SIGTERM)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
