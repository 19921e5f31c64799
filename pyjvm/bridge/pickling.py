"""Pickling by Java's serialization. Unpickling, like pickle itself, is for trusted data only."""

from __future__ import annotations

import os

import pyjvm
from pyjvm.bridge.wrappers.objects import ClassInfo, Realm, info_of
from pyjvm.bridge.wrappers.registry import find

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Where a pickle was made: a random name of the VM, and its class path.
Origin = tuple[bytes, str]

open_realms: dict[bytes, Realm] = {}  # the oldest first


def _origin(realm: Realm) -> Origin:
    realm.check_open()
    name = next(name for name, known in open_realms.items() if known is realm)
    path = str(find(realm, "java/lang/System").python.getProperty("java.class.path", ""))
    return name, os.pathsep.join(
        os.path.abspath(entry) for entry in path.split(os.pathsep) if entry
    )


def _realm_for(origin: Origin) -> Realm:
    """The VM that it came from; or else the newest; or else a new one with the same class path."""
    name, path = origin
    if not open_realms:
        pyjvm.JVM(classpath=[entry for entry in path.split(os.pathsep) if entry])
    return open_realms.get(name) or next(reversed(open_realms.values()))


def _refuse(message: str) -> Exception:
    from pickle import PicklingError

    return PicklingError(message)


def reduce_object(value: object) -> tuple[Any, ...]:
    info = info_of(type(value))
    if info is None or info.is_peer:
        raise _refuse(f"cannot pickle {type(value).__name__}, which is part Python and part Java")
    realm = info.realm
    origin = _origin(realm)
    sink = find(realm, "java/io/ByteArrayOutputStream").python()
    try:
        with find(realm, "java/io/ObjectOutputStream").python(sink) as stream:
            stream.writeObject(value)
    except find(realm, "java/io/NotSerializableException").python as error:
        raise _refuse(f"cannot pickle {info.name}: {error} is not Serializable") from None
    return restore_object, (origin, bytes(sink.toByteArray()))


def _input_stream_class(stream: ClassInfo) -> Any:
    """The JDK resolves names in the loader of the nearest caller, so there has to be one."""
    if "reader" not in stream.memo:

        class Reader(stream.python):  # type: ignore[name-defined,misc]
            def resolveClass(self, description: object) -> object:
                return super().resolveClass(description)

        stream.memo["reader"] = Reader
    return stream.memo["reader"]


def restore_object(origin: Origin, data: bytes) -> object:
    realm = _realm_for(origin)
    source = find(realm, "java/io/ByteArrayInputStream").python(data)
    with _input_stream_class(find(realm, "java/io/ObjectInputStream"))(source) as stream:
        value = stream.readObject()
    if isinstance(value, BaseException):
        value._note_raised()  # type: ignore[attr-defined]
    return value


def reduce_class(cls: type, is_java: bool) -> Any:
    info = info_of(cls)
    if info is None or not is_java:
        return cls.__qualname__
    return restore_class, (_origin(info.realm), info.internal_name)


def restore_class(origin: Origin, internal_name: str) -> object:
    return find(_realm_for(origin), internal_name).python
