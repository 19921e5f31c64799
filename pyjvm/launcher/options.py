"""The options that configure a VM, however it is started, and what each of them does."""

from pyjvm.launcher import LaunchError
from pyjvm.launcher.configuration import Configuration
from pyjvm.launcher.flags import FLAGS, KB, FlagValue

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    # Takes the option's name and its value, which is "" if it has none.
    Action = Callable[[Configuration, str, str], None]

SIZE_SUFFIXES = {"k": KB, "m": KB**2, "g": KB**3, "t": KB**4}
LARGEST_NUMBER = 2**63 - 1


class Option:
    """One option's spellings. `value` is how help shows its value, and says where that goes.

    It is "" for none, " <x>" for the next word or what follows "=", and else the rest of the word.
    An option with no `summary` is left out of the help.
    """

    def __init__(self, names: str, value: str = "", summary: str = "") -> None:
        self.names = names.split()
        self.value = value
        self.summary = summary

    def match(self, word: str) -> tuple[str, str | None] | None:
        """The name and the value in `word`; the value is None if it is the next word."""
        is_separate = self.value.startswith(" ")
        for name in self.names:
            if word == name:
                return name, None if is_separate else ""
            if self.value and word.startswith(name):
                rest = word[len(name) :]
                if is_separate and name.startswith("--") and rest.startswith("="):
                    return name, rest[1:]
                if not is_separate and (rest.startswith(":") or not self.value.startswith("[:")):
                    return name, rest
        return None


def parse_size(text: str) -> int | None:
    """A decimal or hexadecimal number, with an optional k, m, g or t."""
    unit = SIZE_SUFFIXES.get(text[-1:].lower(), 1)
    digits = text[:-1] if unit > 1 else text
    if not (digits.isascii() and digits.isalnum()):
        return None
    try:
        size = int(digits, 16 if digits.lower().startswith("0x") else 10) * unit
    except ValueError:
        return None
    return size if size <= LARGEST_NUMBER else None


def _parse_flag(name: str, text: str) -> FlagValue | None:
    """The value of -XX:name=text, or None if that is not one for this flag."""
    default = FLAGS[name][0]
    if isinstance(default, bool):
        return None
    if isinstance(default, str):
        return text
    if isinstance(default, float):
        is_number = text.isascii() and text.replace(".", "", 1).isdigit()
        return float(text) if is_number and float(text) <= 100 else None
    if name == "ActiveProcessorCount" and text == "-1":
        return 0
    size = parse_size(text)
    return size * KB if size and name == "ThreadStackSize" else size


def _set_flag(configuration: Configuration, option: str, text: str) -> None:
    is_switch = text.startswith(("+", "-"))
    name, _, argument = text[is_switch:].partition("=")
    if name not in FLAGS:
        from pyjvm.launcher import hotspot_flags

        if not hotspot_flags.accept(configuration, name, text):
            configuration.unrecognized.append(option + text)
    elif is_switch and isinstance(FLAGS[name][0], bool) and "=" not in text:
        configuration.set(name, text.startswith("+"))
    elif not is_switch and (value := _parse_flag(name, argument)) is not None:
        if name == "OnOutOfMemoryError" and configuration.flags[name]:
            value = f"{configuration.flags[name]}\n{value}"
        configuration.set(name, value)
        if name == "CompileCommand":
            from pyjvm.launcher.compile_commands import add_command

            add_command(configuration, argument)
    else:
        from pyjvm.launcher.usage import flag_syntax

        raise LaunchError(f"Improperly specified VM option '{text}': write {flag_syntax(name)}")


def _size(flag: str, meaning: str) -> "Action":
    def action(configuration: Configuration, name: str, text: str) -> None:
        size = parse_size(text)
        if size is None or (size == 0 and flag == "MaxHeapSize"):
            raise LaunchError(f"Invalid {meaning}: {name}{text} (write it like {name}512m)")
        configuration.set(flag, size)

    return action


def _sets(**values: FlagValue) -> "Action":
    def action(configuration: Configuration, _name: str, _value: str) -> None:
        for flag, value in values.items():
            configuration.set(flag, value)

    return action


def _property(key: str, *choices: str) -> "Action":
    def action(configuration: Configuration, name: str, value: str) -> None:
        if choices and value not in choices:
            raise LaunchError(f"Invalid value for {name}: {value} (one of {', '.join(choices)})")
        configuration.properties[key] = value

    return action


def _numbered(prefix: str) -> "Action":
    return lambda configuration, _name, value: configuration.add_numbered(prefix, value)


def _refuse(what: str) -> "Action":
    def action(_configuration: Configuration, name: str, value: str) -> None:
        raise LaunchError(f"Error: {name}{value}: pyjvm does not support {what}.")

    return action


def _define(configuration: Configuration, _name: str, text: str) -> None:
    key, _, value = text.partition("=")
    if key.startswith("com.sun.management.jmxremote"):
        configuration.set("ManagementServer", True)
    if key:
        configuration.properties[key] = value


def _assertions(short_name: str) -> "Action":
    return lambda configuration, _, scope: configuration.extend(
        "Assertions", short_name + scope, "\n"
    )


def _append_boot_path(configuration: Configuration, _name: str, path: str) -> None:
    configuration.extend("BootClassPath", path, ":")


def _java_home(configuration: Configuration, _name: str, home: str) -> None:
    configuration.java_home = home


def _log(configuration: Configuration, _name: str, text: str) -> None:
    """Of HotSpot's logs there are two, and they go to standard output alone."""
    selections, _, output = text.removeprefix(":").partition(":")
    if output.partition(":")[0] in ("", "stdout"):
        for selection in selections.split(","):
            tags, _, level = selection.partition("=")
            flag = {"gc": "PrintGC", "class+load": "PrintClassLoading"}.get(tags.rstrip("*"))
            if flag:
                configuration.set(flag, level not in ("off", "error", "warning"))


def _verify(*, remote: bool, local: bool) -> "Action":
    return _sets(BytecodeVerificationRemote=remote, BytecodeVerificationLocal=local)


_ignore = _sets()
_ACCESS = ("allow", "warn", "debug", "deny")

OPTIONS: "dict[Option, Action]" = {
    Option("-D", "<name>=<value>", "set a system property"): _define,
    Option("-Xmx", "<size>", "the most that the heap may hold"): _size(
        "MaxHeapSize", "maximum heap size"
    ),
    Option("-Xms", "<size>"): _size("InitialHeapSize", "initial heap size"),
    Option("-Xss", "<size>", "the stack of each thread"): _size(
        "ThreadStackSize", "thread stack size"
    ),
    Option("-Xint", "", "run on the dispatch loop alone"): _sets(Mode="int"),
    Option("-Xtemplate", "", "run on the stitched stubs alone"): _sets(Mode="template"),
    Option("-Xmixed", "", "use every tier (the default)"): _sets(Mode="mixed"),
    Option("-Xcomp", "", "compile the program's methods before they run"): _sets(Mode="comp"),
    Option("-Xbatch", "", "wait for each compilation"): _sets(BackgroundCompilation=False),
    Option("-client", "", "compile early and quickly, with C1"): _sets(IsClient=True),
    Option("-server", "", "compile for peak speed, with C2 (the default)"): _sets(IsClient=False),
    Option("-Xmaxjitcodesize", "<size>"): _size("ReservedCodeCacheSize", "maximum code cache size"),
    Option("-XX:", "<flag>", "set a flag; --help-extra lists them"): _set_flag,
    Option("--java-home", " <folder>", "use the class library of this JDK 25"): _java_home,
    Option("-ea -enableassertions", "[:<class>|:<package>...]", "check assertions"): _assertions(
        "-ea"
    ),
    Option("-da -disableassertions", "[:<class>|:<package>...]", "skip assertions"): _assertions(
        "-da"
    ),
    Option("-esa -enablesystemassertions", "", "check the JDK's assertions"): _assertions("-esa"),
    Option("-dsa -disablesystemassertions", "", "skip the JDK's assertions"): _assertions("-dsa"),
    Option("--enable-preview", "", "allow the preview features of Java 25"): _sets(
        EnablePreview=True
    ),
    Option("-verbose:class -verbose", "", "print each class as it is loaded"): _sets(
        PrintClassLoading=True
    ),
    Option("-verbose:gc -verbosegc", "", "print each collection"): _sets(PrintGC=True),
    Option("--module-path -p", " <path>", "where to look for modules"): _property(
        "jdk.module.path"
    ),
    Option("--upgrade-module-path", " <path>", "modules that replace the JDK's"): _property(
        "jdk.module.upgrade.path"
    ),
    Option("--add-modules", " <module>,...", "resolve these modules too"): _numbered(
        "jdk.module.addmods"
    ),
    Option("--limit-modules", " <module>,...", "see no modules but these"): _property(
        "jdk.module.limitmods"
    ),
    Option("--add-reads", " <module>=<module>,...", "let a module read others"): _numbered(
        "jdk.module.addreads"
    ),
    Option("--add-exports", " <module>/<package>=<module>,...", "export a package"): _numbered(
        "jdk.module.addexports"
    ),
    Option("--add-opens", " <module>/<package>=<module>,...", "open a package"): _numbered(
        "jdk.module.addopens"
    ),
    Option("--patch-module", " <module>=<path>", "add or replace a module's classes"): _numbered(
        "jdk.module.patch"
    ),
    Option("--enable-native-access", " <module>,...", "let modules call native code"): _numbered(
        "jdk.module.enable.native.access"
    ),
    Option("--illegal-native-access", " <action>", "allow, warn or deny it for others"): _property(
        "jdk.module.illegal.native.access", "allow", "warn", "deny"
    ),
    Option("--sun-misc-unsafe-memory-access", " <action>", ", ".join(_ACCESS)): _property(
        "sun.misc.unsafe.memory.access", *_ACCESS
    ),
    Option("--finalization=disabled", "", "run no finalizers"): _sets(Finalization=False),
    Option("--finalization=enabled"): _sets(Finalization=True),
    Option("-Xbootclasspath/a:", "<path>", "more places for boot classes"): _append_boot_path,
    Option("-Xverify:none -noverify", "", "verify no class"): _verify(remote=False, local=False),
    Option("-Xverify:remote -verifyremote"): _verify(remote=True, local=False),
    Option("-Xverify:all -Xverify -verify", "", "verify all"): _verify(remote=True, local=True),
    Option("-Xrs", "", "leave the signals that end a process alone"): _sets(ReduceSignalUsage=True),
    Option("-Xlog", "[:<tags>]"): _log,
    Option("-Xnoclassgc -Xdebug -Xfuture -Xcheck:jni"): _ignore,
    Option("-Xshare:off", "", "use no boot snapshot"): _sets(UseBootSnapshot=False),
    Option("-Xshare:auto -Xshare:on"): _sets(UseBootSnapshot=True),
    Option("-verbose:jni -verbose:module"): _ignore,
    Option("-Xmn -Xloggc: -Xmaxf -Xminf --illegal-access=", "<any>"): _ignore,
    Option("-javaagent:", "<jar>"): _refuse("Java agents"),
    Option("-agentlib: -agentpath: -Xrun", "<any>"): _refuse("JVMTI agents, such as debuggers"),
    Option("-splash:", "<image>"): _refuse("windows on a screen"),
}


def read_value(name: str, value: str | None, next_word: "Callable[[], str | None]") -> str:
    """The value of an option that Option.match found."""
    value = next_word() if value is None else value
    if value is None:
        raise LaunchError(f"Error: {name} requires a value")
    return value


def apply_option(
    configuration: Configuration, word: str, next_word: "Callable[[], str | None]"
) -> None:
    """Apply one option. An unknown one is only noted, since a later one may excuse it."""
    for option, action in OPTIONS.items():
        if found := option.match(word):
            value = read_value(*found, next_word)
            action(configuration, found[0], value)
            if action is not _java_home:
                is_separate = option.value.startswith(" ")
                configuration.arguments.append(
                    f"{option.names[0]}={value}" if is_separate else word
                )
            return
    configuration.unrecognized.append(word)


def apply_options(configuration: Configuration, words: list[str]) -> None:
    rest = iter(words)
    for word in rest:
        apply_option(configuration, word, lambda: next(rest, None))
