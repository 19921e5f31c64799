"""-XX:CompileCommand. Each pattern becomes a glob for `pkg/Class::name(descriptor)`."""

import re
from pathlib import Path

from pyjvm.launcher import LaunchError
from pyjvm.launcher.configuration import Configuration

# The settings that each command adds to. As in HotSpot, what is excluded is not inlined either.
COMMANDS = {
    "exclude": ("ExcludedMethods", "OutOfLineMethods"),
    "compileonly": ("OnlyMethods",),
    "dontinline": ("OutOfLineMethods",),
    "print": ("PrintedMethods",),
}
# HotSpot's others. It also takes the names of many flags, which start with a capital.
IGNORED = ("quiet", "inline", "log", "break", "blackhole", "option", "help")
PATTERN = re.compile(
    r"(?P<owner>[^\s,():]+?)(?:::|[.,\s]\s*)(?P<name>[^\s,():./]+)"
    r"(?:[,\s]?(?P<descriptor>\([^\s,]*))?(?:[,\s](?P<value>true|false))?"
)


def add_command(configuration: Configuration, text: str) -> None:
    """`text` is like "exclude,pkg.Class::name" or "dontinline pkg/Class.name(I)V"."""
    command, *rest = re.split(r"[,\s]\s*", text.strip(), maxsplit=1)
    if command.lower() not in COMMANDS:
        if command in IGNORED or command[:1].isupper():
            return
        raise LaunchError(f"Invalid CompileCommand: {text} (one of {', '.join(COMMANDS)})")
    if not (found := PATTERN.fullmatch("".join(rest))):
        raise LaunchError(f"Invalid CompileCommand: {text} (write {command},pkg.Class::method)")
    glob = f"{found['owner'].replace('.', '/')}::{found['name']}{found['descriptor'] or '('}*"
    for setting in COMMANDS[command.lower()] if found["value"] != "false" else ():
        configuration.extend(setting, re.sub(r"[\[?\\]", r"\\\g<0>", glob), " ")


def add_command_file(configuration: Configuration, path: str) -> None:
    """One command a line; # starts a comment."""
    try:
        lines = Path(path).read_text(errors="surrogateescape").splitlines()
    except OSError as error:
        raise LaunchError(f"Error: cannot read {path}: {error.strerror}") from error
    for line in lines:
        if command := line.partition("#")[0].strip():
            add_command(configuration, command)
