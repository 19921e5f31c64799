from collections.abc import Callable
from typing import final

from pyjvm.bridge.wrappers.objects import ClassInfo

@final
class Overload:
    owner: ClassInfo
    name: str
    descriptor: str
    access: int
    count: int
    parameters: tuple[ClassInfo, ...]
    result: ClassInfo
    lacks_caller: bool
    def call_from(self, caller: ClassInfo) -> None: ...

class Stepper:
    def __init__(self, interface: ClassInfo, has_next: bytes, next: bytes) -> None: ...
    def function(self) -> Callable[[object], object]: ...

def declared_methods(info: ClassInfo) -> list[Overload]: ...
