"""Tries each part that pyjvm needs, the way that a run would use it."""

import os
import shlex
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

from pyjvm.cache.store import is_trusted
from pyjvm.launcher import LaunchError
from pyjvm.launcher.command_line import CommandLine
from pyjvm.launcher.configuration import Configuration
from pyjvm.launcher.flags import MB
from pyjvm.launcher.library import REMEDY, Library
from pyjvm.tools.running import PYJVM

SECONDS_TO_ANSWER = 60
# --version calls this, and with no threshold one call takes it through every tier.
TRIAL_METHOD = "java.lang.VersionProps::print"
TRIAL_OPTIONS = [
    *["-Xbatch", "-XX:CompileThreshold=0", f"-XX:CompileCommand=compileonly,{TRIAL_METHOD}"],
    *["-XX:-FinishCompilesAfterExit", "-XX:+PrintCompilation", "-XX:ClassCacheSize=0"],
]


class State(StrEnum):
    """pyjvm runs, if more slowly, unless something has failed."""

    OK = "ok"
    OFF = "off"
    WARNING = "warning"
    FAILED = "failed"


class Finding(NamedTuple):
    """What one check saw, and what to do about it."""

    part: str
    state: State
    text: str
    advice: str = ""


def _run(command: Sequence[str], **variables: str) -> tuple[bool, list[str]]:
    """Whether it succeeded, and its lines of output."""
    try:
        result = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=os.environ | variables,
            timeout=SECONDS_TO_ANSWER,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return False, [str(error)]
    return result.returncode == 0, result.stdout.decode(errors="replace").splitlines()


def _library(library: Library) -> Finding:
    text = f"Java {library.version}, {len(library.modules)} modules, in {library.home}"
    advice = f"It cannot run source files or the JDK's tools. {REMEDY}"
    return Finding(
        "Class library", State.OK, text, advice * ("jdk.compiler" not in library.modules)
    )


def _machine(configuration: Configuration) -> Finding:
    flags = configuration.flags
    heap, processors = int(flags["MaxHeapSize"]) // MB, flags["ActiveProcessorCount"]
    return Finding("Machine", State.OK, f"{processors} processors; the heap may hold {heap:,} MB")


def _compiler() -> Finding:
    command = os.environ.get("CC") or "cc"
    try:
        works, lines = _run([*shlex.split(command), "--version"])
    except ValueError as error:
        works, lines = False, [str(error)]
    text = f"{command}: {next(iter(lines), 'it says nothing')}"
    if works:
        return Finding("C compiler", State.OK, text)
    return Finding("C compiler", State.WARNING, text, "Install gcc or clang, or name one in CC.")


def _cache(folder: Path) -> Finding:
    advice = "Set PYJVM_CACHE_DIR to a folder of your own, so that runs can keep their work."
    nearest = next(path for path in (folder, *folder.parents) if os.path.exists(path))
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        return Finding(
            "Cache", State.WARNING, f"cannot write to {folder}: {error.strerror}", advice
        )
    if nearest != folder:
        return Finding("Cache", State.OK, f"{folder}, which the first run will make")
    if shared := next(filterfalse(is_trusted, [folder, *folder.glob("*/")]), None):
        text = f"{shared} is not used, since other users can change it"
        return Finding("Cache", State.WARNING, text, f"Try chmod go-w. {advice}")
    if os.statvfs(folder).f_flag & os.ST_NOEXEC:
        return Finding("Cache", State.WARNING, f"no code may run from {folder}", advice)
    return Finding("Cache", State.OK, str(folder))


def _stubs(events: list[str], configuration: Configuration) -> Finding:
    if configuration.flags["Mode"] == "int":
        return Finding("Stubs", State.OFF, "-Xint is given")
    if any(" stubs " in event and event.endswith("bytes)") for event in events):
        return Finding("Stubs", State.OK, "a method was stitched")
    advice = "Let the process map executable memory: see its seccomp, SELinux or systemd policy."
    return Finding("Stubs", State.WARNING, "the system refuses executable memory", advice)


def _compiled_code(events: list[str], configuration: Configuration) -> Finding:
    part, flags = "Compiled code", configuration.flags
    if flags["Mode"] in ("int", "template") or not flags["TieredStopAtLevel"]:
        return Finding(part, State.OFF, "the options leave it out")
    if tier := next((t for t in ("c1", "c2") for event in events if f" {t} " in event), None):
        return Finding(part, State.OK, f"a method was compiled by {tier}, and loaded")
    reasons = (event.partition("not compiled: ")[2] for event in events)
    reason = next(filter(None, reasons), "the module could not be loaded")
    advice = "Programs run on the stubs until there is a C compiler that can build shared objects."
    return Finding(part, State.WARNING, reason, advice)


def _tiers(options: list[str], configuration: Configuration) -> Iterator[Finding]:
    """With a cache of its own, so that the compiler has to work."""
    with tempfile.TemporaryDirectory(prefix="pyjvm-tool-") as cache:
        boots, lines = _run([*PYJVM, *options, *TRIAL_OPTIONS, "--version"], PYJVM_CACHE_DIR=cache)
    if not boots:
        problem = "\n".join(line for line in lines if " bytes)" not in line)
        yield Finding("Dispatch loop", State.FAILED, problem or "the VM ended without a word")
        return
    events = [line for line in lines if TRIAL_METHOD in line]
    yield Finding("Dispatch loop", State.OK, "the class library boots")
    yield _stubs(events, configuration)
    yield _compiled_code(events, configuration)


def check_up(options: list[str]) -> Iterator[Finding]:
    """`options` are pyjvm's, and the environment counts too."""
    try:
        line = CommandLine(options)
        line.configuration.check_options()
        if line.target:
            raise LaunchError(f"{line.target} is a program: give options alone")
        library = line.configuration.complete()
    except LaunchError as error:
        text, _, advice = str(error).removeprefix("Error: ").partition("\n")
        yield Finding("Setup", State.FAILED, text, advice)
        return
    yield _library(library)
    yield _machine(line.configuration)
    yield _compiler()
    yield _cache(Path(str(line.configuration.flags["CacheDirectory"])))
    yield from _tiers(options, line.configuration)
