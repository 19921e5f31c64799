from pyjvm.bridge.calling.calls import Overload
from pyjvm.bridge.wrappers.arrays import JavaArray

class Entry:
    address: int
    error: BaseException | None
    def __init__(self, overload: Overload, signature: str) -> None: ...
    def capsule(self) -> object: ...

def map_arrays(overload: Overload, inputs: list[JavaArray], results: JavaArray) -> None: ...
