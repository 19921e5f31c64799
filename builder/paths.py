"""Where the build reads and writes, and its C compiler."""

import os
import shlex
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = ROOT / "pyjvm"
INCLUDE = PACKAGE / "include"
BUILD = ROOT / os.environ.get("PYJVM_BUILD_DIR", "build")
GENERATED = BUILD / "generated"
CC = shlex.split(os.environ.get("CC") or "cc")


def write_if_changed(path: Path, text: str) -> None:
    """Keep the time stamp of a file that stays the same, so that its users are not rebuilt."""
    if not path.exists() or path.read_text() != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
