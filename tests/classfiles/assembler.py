"""Writes class files, right or wrong. It checks nothing and computes no stack maps."""

import shlex
import struct
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from pyjvm.opcodes.bytecodes import BYTECODES

PUBLIC, PRIVATE, PROTECTED, STATIC, FINAL, SUPER = 0x1, 0x2, 0x4, 0x8, 0x10, 0x20
VOLATILE, NATIVE, INTERFACE, ABSTRACT, STRICT = 0x40, 0x100, 0x200, 0x400, 0x800
ANNOTATION, MODULE = 0x2000, 0x8000
OBJECT = "java/lang/Object"
NUMBERS = {bytecode.name: number for number, bytecode in enumerate(BYTECODES)}
MEMBER_TAGS = {"field": 9, "method": 10, "interface": 11}
SIMPLE_ITEMS = ["top", "int", "float", "double", "long", "null", "this"]
FULL_FRAME = 255


def u2(*values: int) -> bytes:
    """Pack numbers of two bytes."""
    return b"".join((value & 0xFFFF).to_bytes(2) for value in values)


def table(entries: Sequence[bytes]) -> bytes:
    """Put the count before the entries."""
    return u2(len(entries)) + b"".join(entries)


@dataclass
class ClassFile:
    """A class under construction. Methods that add a constant return its index."""

    name: str = "T"
    superclass: str | None = OBJECT
    access: int = PUBLIC | SUPER
    major: int = 69
    minor: int = 0
    interfaces: list[str] = field(default_factory=list)
    constants: list[bytes] = field(default_factory=list)
    fields: list[bytes] = field(default_factory=list)
    methods: list[bytes] = field(default_factory=list)
    attributes: list[bytes] = field(default_factory=list)

    def constant(self, tag: int, body: bytes) -> int:
        """Add a constant, unless there is an equal one."""
        entry = bytes([tag]) + body
        if entry not in self.constants:
            self.constants += [entry, b""] if tag in {5, 6} else [entry]
        return self.constants.index(entry) + 1

    def text(self, text: str | bytes) -> int:
        """Add a Utf8 constant."""
        data = text.encode() if isinstance(text, str) else text
        return self.constant(1, u2(len(data)) + data)

    def cls(self, name: str) -> int:
        """Add a Class constant."""
        return self.constant(7, u2(self.text(name)))

    def pair(self, name: str, descriptor: str) -> int:
        """Add a NameAndType constant."""
        return self.constant(12, u2(self.text(name), self.text(descriptor)))

    def member(self, kind: str, owner: str, name: str, descriptor: str) -> int:
        """Add a reference of one of the kinds in MEMBER_TAGS."""
        return self.constant(MEMBER_TAGS[kind], u2(self.cls(owner), self.pair(name, descriptor)))

    def handle(self, kind: int, member: int) -> int:
        """Add a MethodHandle constant."""
        return self.constant(15, bytes([kind]) + u2(member))

    def attribute(self, name: str, body: bytes = b"") -> bytes:
        """Pack an attribute."""
        return u2(self.text(name)) + len(body).to_bytes(4) + body

    def add_attribute(self, name: str, body: bytes = b"") -> None:
        """Add an attribute of the class."""
        self.attributes.append(self.attribute(name, body))

    def add_field(self, access: int, name: str, descriptor: str, *attributes: bytes) -> None:
        """Add a field."""
        self.fields.append(u2(access, self.text(name), self.text(descriptor)) + table(attributes))

    def add_method(self, access: int, name: str, descriptor: str, *attributes: bytes) -> None:
        """Add a method."""
        self.methods.append(u2(access, self.text(name), self.text(descriptor)) + table(attributes))

    def code(
        self,
        source: str = "return",
        *attributes: bytes,
        max_stack: int = 6,
        max_locals: int = 6,
        handlers: Iterable[tuple[int, int, int, int]] = (),
    ) -> bytes:
        """Pack a Code attribute. Assembly describes the source."""
        assembly = Assembly(self, source)
        if assembly.frames:
            attributes += (self.attribute("StackMapTable", table(assembly.frames)),)
        body = u2(max_stack, max_locals) + len(assembly.code).to_bytes(4) + assembly.code
        body += table([*assembly.handlers, *(u2(*handler) for handler in handlers)])
        return self.attribute("Code", body + table(attributes))

    def to_bytes(self) -> bytes:
        """Pack the class file."""
        superclass = self.cls(self.superclass) if self.superclass else 0
        body = u2(self.access, self.cls(self.name), superclass)
        body += table([u2(self.cls(name)) for name in self.interfaces])
        body += table(self.fields) + table(self.methods) + table(self.attributes)
        head = bytes.fromhex("cafebabe") + u2(self.minor, self.major, len(self.constants) + 1)
        return head + b"".join(self.constants) + body


class Assembly:
    """The code of a method, from statements that end with a newline or with ` ; `.

    | `name:`                            | a label                                          |
    | `frame int T / new@label`          | a stack map frame: the locals, then the stack    |
    | `catch start end target [class]`   | an exception handler                             |
    | `bytes c4 15 00 01`                | raw code                                         |
    | `goto label`, `iload 1`, `new T`   | an instruction and its operand                   |
    | `getfield field T name I`          | the same, with a kind of MEMBER_TAGS             |
    | `invokeinterface interface I m ()V 1 0` | further numbers are single bytes            |
    """

    def __init__(self, owner: ClassFile, source: str) -> None:
        self.owner = owner
        self.labels: dict[str, int] = {}
        statements = [shlex.split(line) for line in source.replace(" ; ", "\n").splitlines()]
        for _pass in ("find labels", "use them"):
            self.code = b""
            self.frames: list[bytes] = []
            self.handlers: list[bytes] = []
            self.framed = -1
            for words in filter(None, statements):
                self._add(*words)

    def _place(self, label: str) -> int:
        return int(label) if label.lstrip("-").isdigit() else self.labels.get(label, 0)

    def _item(self, word: str) -> bytes:
        if word in SIMPLE_ITEMS:
            return bytes([SIMPLE_ITEMS.index(word)])
        if word.startswith("new@"):
            return b"\x08" + u2(self._place(word.removeprefix("new@")))
        return b"\x07" + u2(self.owner.cls(word))

    def _add_frame(self, words: Sequence[str]) -> None:
        split = words.index("/") if "/" in words else len(words)
        items = [self._item(word) for word in words if word != "/"]
        head = bytes([FULL_FRAME]) + u2(len(self.code) - self.framed - 1)
        self.frames.append(head + table(items[:split]) + table(items[split:]))
        self.framed = len(self.code)

    def _constant(self, word: str) -> int:
        if word.startswith("#"):
            return int(word[1:])
        if word.isdigit():
            return self.owner.constant(3, int(word).to_bytes(4))
        if word.removesuffix("L").isdigit():
            return self.owner.constant(5, int(word[:-1]).to_bytes(8))
        if word.startswith("="):
            return self.owner.constant(8, u2(self.owner.text(word[1:])))
        return self.owner.cls(word)

    def _operands(self, name: str, words: Sequence[str]) -> bytes:
        if name.startswith(("if", "goto", "jsr")):
            offset = self._place(words[0]) - len(self.code)
            return struct.pack(">i" if name.endswith("_w") else ">h", offset)
        if words and words[0] in MEMBER_TAGS:
            return u2(self.owner.member(*words[:4])) + bytes(map(int, words[4:]))
        if name == "ldc":
            return bytes([self._constant(words[0])])
        if name.startswith("ldc") or (words and not words[0].isdigit()):
            return u2(self._constant(words[0])) + bytes(map(int, words[1:]))
        return bytes(map(int, words))

    def _add(self, first: str, *rest: str) -> None:
        if first.endswith(":"):
            self.labels[first[:-1]] = len(self.code)
        elif first == "frame":
            self._add_frame(rest)
        elif first == "catch":
            caught = self.owner.cls(rest[3]) if rest[3:] else 0
            self.handlers.append(u2(*map(self._place, rest[:3]), caught))
        elif first == "bytes":
            self.code += bytes.fromhex("".join(rest))
        else:
            self.code += bytes([NUMBERS[first]]) + self._operands(first, rest)
