"""Usage: launch.py EMULATOR DRIVER ARGUMENTS... Reads the arguments as `pyjvm` does."""

import os
import sys

from pyjvm.launcher.command_line import CommandLine

emulator, driver, *arguments = sys.argv[1:]
line = CommandLine(arguments)
line.configuration.complete()
flags = line.configuration.flags.items()
words = [
    *(f"F{name}={int(value) if isinstance(value, bool) else value}" for name, value in flags),
    *(f"P{key}={value}" for key, value in line.configuration.properties.items()),
    *(f"A{argument}" for argument in line.arguments),
    f"{line.mode}{line.target}",
]
os.execv(emulator, [emulator, driver, *words])
