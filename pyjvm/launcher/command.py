"""The `pyjvm` command: reads the command line, runs the VM, and ends the process."""

import os
import sys

from pyjvm import _vm
from pyjvm.launcher import LaunchError
from pyjvm.launcher.command_line import (
    CLASS,
    HELP_OPTIONS,
    JAR,
    NOTHING,
    QUERIES,
    SOURCE,
    CommandLine,
)
from pyjvm.launcher.library import Library

FAILURE = 1
END_OF_ZIP_DIRECTORY = b"PK\5\6"
LONGEST_ZIP_TRAILER = 22 + 0xFFFF  # that record, with a comment


def main() -> int:
    """Return the exit status if no VM was started; otherwise end the process."""
    try:
        line = CommandLine(sys.argv[1:])
        line.configuration.check_options()
        if not line.has(*HELP_OPTIONS) and (line.mode != NOTHING or line.has(*QUERIES)):
            _vm.exit_process(_run(line))
        return _print_help(line)
    except LaunchError as error:
        print(error, file=sys.stderr)
    except OSError as error:  # such as a closed pipe, or a working folder that was deleted
        print(f"Error: {error}", file=sys.stderr)
    return FAILURE


def _run(line: CommandLine) -> int:
    configuration = line.configuration
    library = configuration.complete()
    if line.mode == JAR:
        _check_jar(line.target)
    if line.mode == SOURCE and "jdk.compiler" not in library.modules:
        raise LaunchError(
            f"Error: a source file needs a compiler.\n{library.lacks('jdk.compiler')}"
        )
    if configuration.flags["PrintFlagsFinal"]:
        from pyjvm.launcher.usage import flag_values_text

        print(flag_values_text(configuration.visible_flags(), configuration.given), flush=True)
    _undo_locale_coercion()
    mode = NOTHING if line.has(*QUERIES) else line.mode
    outcome = _vm.run_command(configuration, mode, line.target, line.arguments, line.options)
    if outcome["status"]:
        _advise(line, library, outcome)
    return outcome["status"]


def _print_help(line: CommandLine) -> int:
    from pyjvm.launcher import usage

    text = usage.flags_help_text() if line.has("-X", "--help-extra") else usage.help_text()
    print(text, end="", file=sys.stdout if line.has("--help", "--help-extra") else sys.stderr)
    return 0 if line.has(*HELP_OPTIONS) else FAILURE


def _check_jar(path: str) -> None:
    """The JDK's own message for these two mistakes does not say which one it was."""
    try:
        with open(path, "rb", buffering=0) as jar:
            jar.seek(max(0, jar.seek(0, os.SEEK_END) - LONGEST_ZIP_TRAILER))
            trailer = jar.read()
    except OSError as error:
        raise LaunchError(f"Error: Unable to access jarfile {path}: {error.strerror}") from None
    if END_OF_ZIP_DIRECTORY not in trailer:
        raise LaunchError(f"Error: Invalid or corrupt jarfile {path}")


def _undo_locale_coercion() -> None:
    """In the C locale Python sets LC_CTYPE (PEP 538), which Java and its children must not see."""
    if sys.flags.utf8_mode and "LC_CTYPE" in os.environ:
        with open("/proc/self/environ", "rb", buffering=0) as file:
            original = dict(entry.partition(b"=")[::2] for entry in file.read().split(b"\0"))
        if b"LC_CTYPE" in original:
            os.environb[b"LC_CTYPE"] = original[b"LC_CTYPE"]
        else:
            del os.environ["LC_CTYPE"]


def _advise(line: CommandLine, library: Library, outcome: "_vm.Outcome") -> None:
    if not (outcome["lacks_boot_layer"] or outcome["lacks_main"] or outcome["uncaught"]):
        return
    from pyjvm.launcher import advice

    if outcome["lacks_boot_layer"]:
        text = advice.for_boot_layer(line.configuration.properties, library)
    elif outcome["lacks_main"] and line.mode == CLASS:
        text = advice.for_exceptions([advice.NOT_FOUND[0] + line.target], library)
    else:
        text = advice.for_exceptions(outcome["uncaught"], library)
    if text:
        print(text, file=sys.stderr, flush=True)
