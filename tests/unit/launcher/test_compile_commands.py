"""The spellings of -XX:CompileCommand."""

import pytest

from pyjvm.launcher.configuration import Configuration
from pyjvm.launcher.options import apply_options


def only_methods(*options):
    configuration = Configuration()
    apply_options(configuration, list(options))
    return configuration.flags["OnlyMethods"].split()


@pytest.mark.parametrize(
    ("command", "globs"),
    [
        ("compileonly,java.lang.String::indexOf", ["java/lang/String::indexOf(*"]),
        ("compileonly,java/lang/String.indexOf", ["java/lang/String::indexOf(*"]),
        ("CompileOnly java/lang/String indexOf", ["java/lang/String::indexOf(*"]),
        ("compileonly,a.B$C::<init>,true", ["a/B$C::<init>(*"]),
        ("compileonly,A::sum([I)J", ["A::sum(\\[I)J*"]),
        ("compileonly,*.*", ["*::*(*"]),
        ("compileonly,A::b,false", []),
        ("PrintInlining,A::b", []),
    ],
)
def test_patterns(command, globs):
    assert only_methods(f"-XX:CompileCommand={command}") == globs


def test_lists_and_files_add_up(tmp_path):
    file = tmp_path / "commands"
    file.write_text("# a comment\nquiet\n\ncompileonly C::d\n")
    options = "-XX:CompileOnly=A::b,A::c", f"-XX:CompileCommandFile={file}"
    assert only_methods(*options) == ["A::b(*", "A::c(*", "C::d(*"]
