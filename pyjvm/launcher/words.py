"""Splits argument files and environment variables into words, by the rules of `java`."""

import os

from pyjvm.launcher import LaunchError

BLANKS = " \t\f\r\n"
LINE_ENDS = "\r\n"
QUOTES = "'\""
ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "f": "\f"}


def split_variable(name: str) -> list[str]:
    """The words of an environment variable. Quotes keep blanks; nothing is escaped."""
    words: list[str] = []
    quote, in_word = "", False
    for character in os.environ[name]:
        if not quote and character in BLANKS:
            in_word = False
            continue
        if not in_word:
            words.append("")
            in_word = True
        if character in (quote or QUOTES):
            quote = "" if quote else character
        else:
            words[-1] += character
    if quote:
        raise LaunchError(f"Error: Unmatched quote in environment variable {name}")
    return words


def _skip(text: str, position: int, characters: str, *, inside: bool = True) -> int:
    """The end of the run of characters that are, or are not, among `characters`."""
    while position < len(text) and (text[position] in characters) == inside:
        position += 1
    return position


def _read_quoted(text: str, position: int) -> tuple[str, int]:
    """The text of the quotation that opens at `position`, and its end. A line's end closes it."""
    quote, parts = text[position], []
    position += 1
    while True:
        end = _skip(text, position, f"{quote}\\{LINE_ENDS}", inside=False)
        parts.append(text[position:end])
        if not text.startswith("\\", end):
            return "".join(parts), end + text.startswith(quote, end)
        escaped = text[end + 1 : end + 2]
        if escaped in LINE_ENDS:  # the quotation goes on after the next line's indentation
            position = _skip(text, end + 1, BLANKS)
        else:
            parts.append(ESCAPES.get(escaped, escaped))
            position = end + 2


def split_arguments(text: str) -> list[str]:
    """The words of an argument file."""
    words = []
    position = 0
    while (position := _skip(text, position, BLANKS)) < len(text):
        parts = []
        while position < len(text) and text[position] not in f"{BLANKS}#":
            if text[position] in QUOTES:
                part, end = _read_quoted(text, position)
            else:
                end = _skip(text, position, f"{BLANKS}{QUOTES}#", inside=False)
                part = text[position:end]
            parts.append(part)
            position = end
        if text.startswith("#", position):  # a comment also takes the word that it touches
            position = _skip(text, position, LINE_ENDS, inside=False)
        else:
            words.append("".join(parts))
    return words


def read_argument_file(path: str) -> list[str]:
    try:
        with open(path, "rb") as file:
            text = os.fsdecode(file.read())
    except OSError as error:
        raise LaunchError(f"Error: could not open `{path}': {error.strerror}") from None
    if "\0" in text:
        raise LaunchError(f"Error: `{path}' is not a text file of arguments")
    return split_arguments(text)
