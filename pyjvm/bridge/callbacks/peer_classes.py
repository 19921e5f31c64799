"""Writes and defines the Java classes of peers. They have no code: every method is native."""

from __future__ import annotations

import itertools

from pyjvm.bridge.callbacks.cycles import LINKS_FIELD
from pyjvm.bridge.callbacks.peers import define_peer_class
from pyjvm.bridge.mirrors.members import functional_methods
from pyjvm.bridge.names import ACC_NATIVE, ACC_PUBLIC, ACC_SYNTHETIC, ACC_TRANSIENT, encode_text
from pyjvm.bridge.wrappers.objects import ClassInfo, Realm
from pyjvm.bridge.wrappers.registry import OBJECT, find, system_loader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

MAGIC = bytes.fromhex("CAFEBABE")
VERSION = 69
CONSTANT_UTF8 = b"\1"
CONSTANT_CLASS = b"\7"
ACC_PRIVATE = 0x2
PACKAGE = "pyjvm/python"

Signature = tuple[str, str]  # the name and the descriptor of a method

_numbers = itertools.count(1)


def _u2(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(2) for number in numbers)


def _table(entries: Sequence[bytes]) -> bytes:
    return _u2(len(entries)) + b"".join(entries)


def _class_file(name: str, parents: Sequence[ClassInfo], methods: Sequence[Signature]) -> bytes:
    constants: list[bytes] = []

    def text(value: str) -> int:
        data = encode_text(value)
        constants.append(CONSTANT_UTF8 + _u2(len(data)) + data)
        return len(constants)

    def class_named(value: str) -> bytes:
        constants.append(CONSTANT_CLASS + _u2(text(value)))
        return _u2(len(constants))

    def member(access: int, name: str, descriptor: str) -> bytes:
        return _u2(access, text(name), text(descriptor)) + _table([])

    superclass, *interfaces = (class_named(parent.internal_name) for parent in parents)
    body = _u2(ACC_PUBLIC) + class_named(name) + superclass + _table(interfaces)
    body += _table(
        [member(ACC_PRIVATE | ACC_TRANSIENT | ACC_SYNTHETIC, LINKS_FIELD, f"L{OBJECT};")]
    )
    body += _table([member(ACC_PUBLIC | ACC_NATIVE, *method) for method in methods])
    header = MAGIC + _u2(0, VERSION, len(constants) + 1)
    return header + b"".join(constants) + body + _table([])


def _loader_for(parents: Sequence[ClassInfo]) -> object:
    """The loader that is furthest from the boot loader is the likeliest to see them all."""

    def depth(loader: object) -> int:
        return 0 if loader is None else 1 + depth(loader.getParent())  # type: ignore[attr-defined]

    loaders = [info.mirror.getClassLoader() for info in parents if not info.has_trusted_loader]
    return max(loaders, key=depth) if loaders else system_loader(parents[0].realm)


def define(
    name: str,
    parents: Sequence[ClassInfo],
    methods: Sequence[Signature] = (),
    attributes: dict[str, str] | None = None,
) -> ClassInfo:
    """The first parent is the superclass. `attributes` names the Python method for each."""
    simple_name = "".join(letter if letter.isalnum() else "_" for letter in name)
    data = _class_file(f"{PACKAGE}/{simple_name}${next(_numbers)}", parents, methods)
    return define_peer_class(parents[0].realm, _loader_for(parents), data, attributes or {})


def callable_class(interface: ClassInfo) -> ClassInfo:
    """The class of the peers that make callables a functional interface."""
    if "callable" not in interface.memo:
        parents = find(interface.realm, OBJECT), interface
        methods = [(method.name, method.descriptor) for method in functional_methods(interface)]
        interface.memo["callable"] = define("Callable", parents, methods)
    info: ClassInfo = interface.memo["callable"]
    return info


def caller_class(realm: Realm) -> ClassInfo:
    """What the JDK takes Python for: a class on the class path."""
    root = find(realm, OBJECT)
    if "caller" not in root.memo:
        root.memo["caller"] = define("Caller", [root], [("call", "(J)J")])
    info: ClassInfo = root.memo["caller"]
    return info


def find_carrier(realm: Realm, error: BaseException) -> tuple[ClassInfo, ClassInfo, str]:
    """What Python's `except Exception` lets through, Java's `catch (Exception e)` does too."""
    is_ordinary = isinstance(error, Exception)
    parent = find(realm, "java/lang/RuntimeException" if is_ordinary else "java/lang/Error")
    if "carrier" not in parent.memo:
        parent.memo["carrier"] = define("Exception" if is_ordinary else "BaseException", [parent])
    try:
        message = f"{type(error).__name__}: {error}"
    except Exception:
        message = type(error).__name__
    return parent.memo["carrier"], find(realm, "java/lang/String"), message
