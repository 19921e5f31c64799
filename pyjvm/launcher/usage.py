"""Help and suggestions, made from the tables of options and flags."""

from collections.abc import Iterable
from difflib import get_close_matches

from pyjvm.launcher.command_line import COMMAND_OPTIONS
from pyjvm.launcher.flags import FLAGS, FlagValue
from pyjvm.launcher.hotspot_flags import IGNORED, SYNONYMS
from pyjvm.launcher.options import OPTIONS, Option

SYNOPSIS = """\
Usage: pyjvm [options] <main class> [arguments...]
       pyjvm [options] -jar <jar file> [arguments...]
       pyjvm [options] -m <module>[/<main class>] [arguments...]
       pyjvm [options] <source file>.java [arguments...]
"""
ENVIRONMENT = {
    "CLASSPATH": "the class path, unless -cp or -jar gives one",
    "JDK_JAVA_OPTIONS, JAVA_TOOL_OPTIONS": "options that come before the command line's",
    "PYJVM_JAVA_HOME": "the default for --java-home",
    "PYJVM_CACHE_DIR": "where compiled code is kept",
    "PYJVM_FINISH_COMPILES": "0: compile nothing after exit; eager: at normal priority",
    "CC": "the C compiler for hot methods",
}
SUMMARY_COLUMN = 34


def _table(rows: Iterable[tuple[str, str]]) -> str:
    lines = []
    for syntax, summary in rows:
        fits = len(syntax) + 4 <= SUMMARY_COLUMN
        start = (
            f"  {syntax}".ljust(SUMMARY_COLUMN) if fits else f"  {syntax}\n{'':{SUMMARY_COLUMN}}"
        )
        lines.append(f"{start}{summary}\n")
    return "".join(lines)


def _option_table(options: Iterable[Option]) -> str:
    return _table((", ".join(o.names) + o.value, o.summary) for o in options if o.summary)


def help_text() -> str:
    return (
        f"{SYNOPSIS}\nOptions of the command:\n{_option_table(COMMAND_OPTIONS)}"
        f"{_table([('@<file>', 'read more of the command line from a file')])}"
        f"\nOptions of the VM:\n{_option_table(OPTIONS)}"
        f"\nEnvironment:\n{_table(ENVIRONMENT.items())}"
    )


def flag_syntax(name: str) -> str:
    """How to change a flag from its default."""
    default = FLAGS[name][0]
    if isinstance(default, bool):
        return f"-XX:{'-' if default else '+'}{name}"
    kind = {float: "percent", str: "text"}.get(type(default), "number")
    return f"-XX:{name}=<{kind}>"


def flags_help_text() -> str:
    rows = (
        (flag_syntax(name), f"do not {summary}" if default is True else summary)
        for name, (default, summary) in FLAGS.items()
    )
    return f"{_table(rows)}\nHotSpot's other tuning flags are accepted, and have no effect.\n"


def flag_values_text(flags: dict[str, FlagValue], given: set[str]) -> str:
    """In HotSpot's columns, from which scripts cut the name and the value."""
    return "[Global flags]\n" + "".join(
        f"{type(value).__name__:>9} {name:40} = {str(value).lower():30} "
        f"{{product}} {{{'command line' if name in given else 'default'}}}\n"
        for name, value in sorted(flags.items())
    )


def _nearest(word: str, names: Iterable[str]) -> str | None:
    spellings = {name.lower(): name for name in names}
    matches = get_close_matches(word.lower(), spellings, n=1, cutoff=0.7)
    return spellings[matches[0]] if matches else None


def unrecognized_text(word: str) -> str:
    """The refusal of an option, with the one that may have been meant."""
    if word.startswith("-XX:"):
        text = word.removeprefix("-XX:")
        name = text.lstrip("+-").partition("=")[0]
        nearest = _nearest(name, [*FLAGS, *SYNONYMS, *IGNORED])
        refusal, meant = f"Unrecognized VM option '{text.lstrip('+-')}'", None
        if nearest:
            meant = f"-XX:{text.replace(name, nearest, 1)}"
    else:
        refusal, meant = f"Unrecognized option: {word}", _nearest_option(word)
    return f"{refusal}\n" + (f"Did you mean '{meant}'?" if meant else "See 'pyjvm --help'.")


def _nearest_option(word: str) -> str | None:
    options = [*COMMAND_OPTIONS, *OPTIONS]
    for name in ("-Xmx", "-Xms", "-Xss"):
        if word.lower().startswith(name.lower()):
            return name + word[len(name) :]
    return _nearest(word.partition("=")[0], [name for option in options for name in option.names])
