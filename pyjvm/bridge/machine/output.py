"""Sends what Java writes to its standard output and error to Python's."""

import codecs
import sys

STREAMS = {1: "stdout", 2: "stderr"}
OPTIONS = [f"-D{name}.encoding=UTF-8" for name in STREAMS.values()]


class PythonOutput:
    """Looks the stream up for each write, as `print` does. A write may end within a letter."""

    def __init__(self) -> None:
        decoder = codecs.getincrementaldecoder("utf-8")
        self._decoders = {descriptor: decoder("replace") for descriptor in STREAMS}

    def __call__(self, descriptor: int, data: bytes) -> None:
        stream = getattr(sys, STREAMS[descriptor])
        if stream is not None:
            stream.write(self._decoders[descriptor].decode(data))
