"""Reads the command line of `java`: what to run or to show, and the options for the VM."""

import os
import sys

from pyjvm.launcher import LaunchError
from pyjvm.launcher.configuration import Configuration
from pyjvm.launcher.options import Option, apply_option, apply_options, read_value

# What `target` names. The numbers are those of sun.launcher.LauncherHelper.
NOTHING, CLASS, JAR, MODULE, SOURCE = range(5)
SOURCE_LAUNCHER = "jdk.compiler/com.sun.tools.javac.launcher.SourceLauncher"

# Each is known by its first name.
COMMAND_OPTIONS = [
    Option("-cp -classpath --class-path", " <path>", "folders, jars and folder/*, split by colons"),
    Option("-jar", "", "run the main class of a jar"),
    Option("-m --module", " <module>[/<class>]", "run the main class of a module"),
    Option("--source", " <version>", "run a source file of that version of Java"),
    Option("-version", "", "print the version on standard error and exit"),
    Option("--version", "", "print it on standard output and exit"),
    Option("-showversion", "", "print it on standard error and go on"),
    Option("--show-version", "", "print it on standard output and go on"),
    Option("-XshowSettings", "[:<section>]", "print the settings and go on"),
    Option("--list-modules", "", "list the modules and exit"),
    Option("-d --describe-module", " <module>", "describe a module and exit"),
    Option("--validate-modules", "", "check the module path and exit"),
    Option("--show-module-resolution", "", "print how modules are resolved"),
    Option("--dry-run", "", "load the main class but do not run it"),
    Option("-Xdiag", "", "print why the main class could not be run"),
    Option("--disable-@files", "", "take words that start with @ as they are"),
    Option("-h -help -?", "", "print this help on standard error"),
    Option("--help", "", "print it on standard output"),
    Option("-X"),
    Option("--help-extra", "", "list the -XX flags"),
]
HELP_OPTIONS = ("-h", "--help", "-X", "--help-extra")
# Nothing after one of these is read.
FINAL_OPTIONS = (*HELP_OPTIONS, "-version", "--version")
# These are answered instead of running a program.
QUERIES = ("-version", "--version", "--list-modules", "-d", "--validate-modules")
PROPERTY_OPTIONS = {
    "--validate-modules": "jdk.module.validation",
    "--show-module-resolution": "jdk.module.showModuleResolution",
    "-Xdiag": "sun.java.launcher.diag",
}


class CommandLine:
    """A command line and the environment variables that add to it."""

    def __init__(self, words: list[str]) -> None:
        self.configuration = Configuration()
        self.options: dict[str, str] = {}  # those of COMMAND_OPTIONS that were given
        self.mode = NOTHING
        self.target = ""
        self.arguments: list[str] = []  # for the program
        # The words still to read, last first, each with whether it may name an argument file.
        self._unread: list[tuple[str, bool]] = []
        apply_options(self.configuration, _pick_up("JAVA_TOOL_OPTIONS"))
        self._read(_pick_up("JDK_JAVA_OPTIONS", "NOTE: "))
        if self.mode != NOTHING or self.has("-jar", "--dry-run", *FINAL_OPTIONS):
            raise LaunchError("Error: JDK_JAVA_OPTIONS may hold options, but not what to run")
        self._read(words)
        self._describe_program()
        apply_options(self.configuration, _pick_up("_JAVA_OPTIONS"))

    def has(self, *options: str) -> bool:
        return any(option in self.options for option in options)

    def _next_word(self) -> str | None:
        while self._unread:
            word, may_expand = self._unread.pop()
            if not (may_expand and word[:1] == "@" and word[1:]) or self.has("--disable-@files"):
                return word
            if word.startswith("@@"):
                return word[1:]
            from pyjvm.launcher.words import read_argument_file

            self._unread += [(word, False) for word in reversed(read_argument_file(word[1:]))]
        return None

    def _read(self, words: list[str]) -> None:
        self._unread = [(word, True) for word in reversed(words)]
        while self.mode == NOTHING and not self.has(*FINAL_OPTIONS):
            word = self._next_word()
            if word is None:
                break
            if word.startswith("-"):
                self._read_option(word)
            else:
                self.mode, self.target = self._mode_of(word), word
        self.arguments = [word for word, _ in reversed(self._unread)]

    def _read_option(self, word: str) -> None:
        for option in COMMAND_OPTIONS:
            if found := option.match(word):
                name = option.names[0]
                self.options[name] = read_value(*found, self._next_word)
                if name == "-m":
                    self.mode, self.target = MODULE, self.options[name]
                return
        apply_option(self.configuration, word, self._next_word)

    def _mode_of(self, target: str) -> int:
        if self.has("-jar"):
            return JAR
        is_source = self.has("--source") or (target.endswith(".java") and os.path.exists(target))
        return SOURCE if is_source else CLASS

    def _describe_program(self) -> None:
        """Tell the JDK, through properties, what it is to run."""
        configuration, properties = self.configuration, self.configuration.properties
        if self.has("-jar", "--source") and self.mode not in (JAR, SOURCE):
            raise LaunchError(
                f"Error: {'-jar' if self.has('-jar') else '--source'} requires a file"
            )
        implied = [f"-D{key}=true" for name, key in PROPERTY_OPTIONS.items() if self.has(name)]
        if self.mode == MODULE:
            implied.append(f"-Djdk.module.main={self.target.partition('/')[0]}")
        if self.mode == SOURCE:
            if self.has("--source"):
                implied.append(f"-Djdk.internal.javac.source={self.options['--source']}")
            implied.append("--add-modules=ALL-DEFAULT")
            self.target, self.arguments = SOURCE_LAUNCHER, [self.target, *self.arguments]
        apply_options(configuration, implied)
        if self.mode == JAR:
            properties["java.class.path"] = self.target
        elif self.has("-cp"):
            properties["java.class.path"] = expand_wildcards(self.options["-cp"])
        elif "CLASSPATH" in os.environ:
            properties.setdefault("java.class.path", expand_wildcards(os.environ["CLASSPATH"]))
        if self.mode != NOTHING:
            properties["sun.java.command"] = " ".join([self.target, *self.arguments])
        properties["sun.java.launcher"] = "SUN_STANDARD"
        configuration.flags["ProgramName"] = _name_program(
            self.target or "".join(sys.argv[:1]), properties.get("java.class.path", "")
        )


def _name_program(main: str, class_path: str) -> str:
    """It leaves out folders, so that a program keeps its name wherever it is installed."""
    jars = [entry for entry in class_path.split(":") if entry.endswith(".jar")]
    return ":".join(sorted(path.rpartition("/")[2] for path in [main, *jars]))


def _pick_up(variable: str, prefix: str = "") -> list[str]:
    if variable not in os.environ:
        return []
    from pyjvm.launcher.words import split_variable

    print(f"{prefix}Picked up {variable}: {os.environ[variable]}", file=sys.stderr)
    return split_variable(variable)


def _jars_for(entry: str) -> list[str]:
    """What one entry of a class path stands for."""
    folder = entry[:-1]
    if os.path.basename(entry) != "*" or os.path.exists(entry):
        return [entry]
    try:
        names = os.listdir(folder or ".")
    except OSError:
        return [entry]
    jars = [folder + name for name in names if name.endswith((".jar", ".JAR")) and ":" not in name]
    return jars or [entry]


def expand_wildcards(path: str) -> str:
    return ":".join(jar for entry in path.split(":") for jar in _jars_for(entry))
