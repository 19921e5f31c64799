"""Where the tests find the project, and keep what they make from one run to the next."""

import contextlib
import fcntl
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
STORE = ROOT / "build" / "testing"


@contextlib.contextmanager
def exclusive(folder: Path) -> Iterator[None]:
    """Make a folder, and keep other test processes out of it for a while."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
