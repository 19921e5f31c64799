import pytest

from pyjvm.launcher import LaunchError
from pyjvm.launcher.words import read_argument_file, split_arguments, split_variable


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (" a\tb\r\n\fc", ["a", "b", "c"]),
        ("# all of it\na # the rest\nb", ["a", "b"]),
        ("a#touched\nb", ["b"]),
        ('-Da="one two"three', ["-Da=one twothree"]),
        ("'say \"#1\"' ''", ['say "#1"', ""]),
        (r'c:\plain "c:\\x\t\q"', ["c:\\plain", "c:\\x\tq"]),
        ('"joined \\\r\n    here"', ["joined here"]),
        ('"left open\nnext', ["left open", "next"]),
        ('"ends in \\', ["ends in "]),
    ],
)
def test_argument_files(text, words):
    assert split_arguments(text) == words


def test_a_binary_argument_file_is_refused(tmp_path):
    (tmp_path / "binary").write_bytes(b"a\0b")
    with pytest.raises(LaunchError, match="not a text file"):
        read_argument_file(str(tmp_path / "binary"))


def test_variables_have_quotes_but_no_escapes(monkeypatch):
    monkeypatch.setenv("WORDS", """ -Da='x "y"' "" c:\\d #e """)
    assert split_variable("WORDS") == ['-Da=x "y"', "", "c:\\d", "#e"]


def test_an_open_quote_in_a_variable_is_refused(monkeypatch):
    monkeypatch.setenv("WORDS", "'open")
    with pytest.raises(LaunchError, match="Unmatched quote in environment variable WORDS"):
        split_variable("WORDS")
