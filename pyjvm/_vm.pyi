from pathlib import Path
from typing import NoReturn, TypedDict, type_check_only

from pyjvm.launcher.configuration import Configuration

@type_check_only
class Outcome(TypedDict):
    status: int
    lacks_boot_layer: bool  # the modules could not be resolved
    lacks_main: bool  # the main class could not be loaded, or has no main method
    uncaught: list[str]  # what ended the main thread and its causes, each as "class: message"

def run_command(
    configuration: Configuration,
    mode: int,
    target: str,
    arguments: list[str],
    options: dict[str, str],
) -> Outcome:
    """Run a VM until it halts. It takes over the process's signals, so call this only once."""

def exit_process(status: int) -> NoReturn:
    """End the process as C does: native libraries clean up, but Python does not."""

def check_class_file(data: bytes, allows_preview: bool) -> str | None:
    """Parse a class file. Return the error that defining it would throw, as "class: message"."""

def extend_key(key: int, data: bytes) -> int:
    """Add bytes to a 64-bit key or checksum, as the VM does."""

def trim_cache(cache: Path, limit: int) -> None:
    """Remove the files that were used longest ago, until at most `limit` bytes are left."""

def processor_level() -> int:
    """From 0 to 3. Code for one level runs on all the higher ones."""

def build_key() -> int:
    """The same for builds of pyjvm that can share compiled code."""
