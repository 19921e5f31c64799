from collections.abc import Callable
from typing import Any, final

from pyjvm.bridge.machine.crossing import Machine

class Realm:
    machine: Machine
    memo: dict[str, ClassInfo]
    boxes_ints_as_long: bool  # as JPype does; set it before the first call
    def __init__(
        self,
        machine: Machine,
        build_class: Callable[[ClassInfo], type],
        convert: Callable[[object, ClassInfo], object],
        find_carrier: Callable[[Realm, BaseException], tuple[ClassInfo, ClassInfo, str]],
    ) -> None: ...
    def check_open(self) -> None: ...
    def find(self, internal_name: str) -> ClassInfo: ...
    def set_converter(self, info: ClassInfo, converter: Callable[[Any], object] | None) -> None: ...
    def live_exceptions(self) -> list[Any]: ...
    def close(self) -> None: ...

@final
class ClassInfo:
    realm: Realm
    name: str
    internal_name: str
    access: int
    code: str
    boxed_code: str | None
    is_peer: bool
    has_trusted_loader: bool
    superclass: ClassInfo | None
    component: ClassInfo | None
    interfaces: list[ClassInfo]
    array_type: ClassInfo
    nested_classes: dict[str, str]
    mirror: Any
    python: Any
    memo: dict[object, Any]
    def is_subtype_of(self, other: ClassInfo) -> bool: ...
    def accepts(self, code: str) -> bool: ...
    def resolve(self, descriptor: str) -> ClassInfo: ...

class ClassBase(type): ...
class Instance: ...

class JavaException(Exception):
    """The base of java.lang.Throwable, and so of all that Java throws."""

    def __getattr__(self, name: str) -> Any: ...

def info_of(cls: object) -> ClassInfo | None: ...
def attach(cls: ClassBase, info: ClassInfo) -> None: ...
def mirrored(mirror: object) -> ClassInfo: ...
