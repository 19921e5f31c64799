"""A class's constant pool (JVMS 4.4), as text."""

import struct
from collections.abc import Sequence
from typing import Any

from pyjvm.tools.journal import groups, text_of

UTF8, STRING, NAME_AND_TYPE, METHOD_HANDLE = 1, 8, 12, 15
MEMBERS = (9, 10, 11)
DYNAMICS = (17, 18)
NUMBER_FORMATS = {3: "<i", 4: "<f", 5: "<q", 6: "<d"}
_FIELDS = 5


def number_text(form: str, bits: int) -> str:
    """The low bytes of a word, read by a format of `struct`."""
    return str(struct.unpack_from(form, bits.to_bytes(8, "little", signed=True))[0])


class Constants:
    """From the fields of the journal's record."""

    def __init__(self, fields: Sequence[Any]) -> None:
        self._entries = list(groups(fields, _FIELDS))

    def __getitem__(self, index: int) -> str:
        tag, first, second, value, text = self._entries[index]
        if tag == UTF8:
            return text_of(text)
        if tag in NUMBER_FORMATS:
            return number_text(NUMBER_FORMATS[tag], value)
        if tag == STRING:
            return '"' + self[first].replace('"', '\\"') + '"'
        if tag in MEMBERS:
            return f"{self[first]}.{self[second]}"
        if tag == NAME_AND_TYPE:
            return f"{self[first]}:{self[second]}"
        return self[second if tag == METHOD_HANDLE or tag in DYNAMICS else first]
