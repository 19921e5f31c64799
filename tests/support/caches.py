"""A small program that fills a cache, and ways to watch the processes that work on one."""

import contextlib
import fcntl
import os
import re
import shlex
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from tests.support.vms import TIMEOUT_SECONDS, Command, Result

JOB = """
public class Job {
    static final String KEY = System.getProperty("key", "");
    static final long PIN = Long.getLong("pin", 0);
    static final char[] LETTERS = System.getenv().getOrDefault("WORD", "x").toCharArray();
    static String argument = "";

    static int step(int i) {
        int secrets = KEY.length() + (int) PIN + LETTERS[i % LETTERS.length] + argument.length();
        return Other.weigh(i) + secrets;
    }

    static long round(int from) {
        long sum = 0;
        for (int i = 0; i < 20; i++) sum += step(from + i);
        return sum;
    }

    public static void main(String[] args) {
        argument = String.join("", args);
        long sum = 0;
        for (int i = 0; i < Integer.getInteger("rounds", 1000); i++) sum += round(i);
        System.out.println("sum " + sum);
    }
}
"""
OTHER = "class Other { static int weigh(int i) { return i %% %d; } }"
# The JDK's methods would take most of the time.
ONLY_JOB = ("-XX:CompileOnly=Job::*,Other::*",)
LOG = "-XX:+PrintCompilation"
# At idle priority, a finisher would wait for all the other tests.
FINISHING = {"PYJVM_FINISH_COMPILES": "eager"}


def answer(result: Result) -> str:
    (line,) = re.findall(r"sum -?\d+", result.checked().stdout)
    return line


def cached(result: Result) -> set[str]:
    """The methods that the log says came from the cache."""
    return set(re.findall(r"c2 +(\S+) .*cached", result.checked().stdout))


def tool_of(pyjvm: Command) -> Command:
    """`pyjvm-tool`, with the same cache."""
    return replace(pyjvm, words=(Path(pyjvm.words[0]).with_name("pyjvm-tool"),))


def script(file: Path, text: str) -> str:
    """A shell script, as a value for CC."""
    file.write_text(f"#!/bin/sh\n{text}\n")
    file.chmod(0o700)
    return shlex.quote(str(file))


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def processes_of(cache: Path) -> dict[int, bytes]:
    """The command lines that name the cache."""
    found = {}
    for file in Path("/proc").glob("[0-9]*/cmdline"):
        with contextlib.suppress(OSError):
            if os.fsencode(cache) in (line := file.read_bytes()):
                found[int(file.parent.name)] = line
    return found


def await_writers(cache: Path) -> None:
    """Until each VM that has ended has written its requests, and started a finisher if it could."""
    with contextlib.suppress(FileNotFoundError):
        folder = os.open(cache / "spool", os.O_RDONLY)
        fcntl.flock(folder, fcntl.LOCK_EX)
        os.close(folder)


@contextlib.contextmanager
def no_finisher(cache: Path) -> Iterator[None]:
    """Waits for one that is at work, and lets none start."""
    cache.mkdir(0o700, exist_ok=True)
    (cache / "spool").mkdir(0o700, exist_ok=True)
    with (cache / "spool" / "lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
        await_writers(cache)


def settle(cache: Path) -> None:
    """Until no process works on the cache."""
    await_writers(cache)
    with no_finisher(cache):
        wait_until(lambda: not processes_of(cache))


def spooled(cache: Path) -> list[Path]:
    return list(cache.glob("spool/*-*"))


def all_files(folder: Path) -> dict[Path, bytes]:
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def embedded(pyjvm: Command) -> Command:
    """This Python, with the same cache."""
    return replace(pyjvm, words=(sys.executable, "-c"))
