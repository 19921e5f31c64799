from pyjvm.bridge.arrays import JavaArray
from pyjvm.bridge.calls import Overload

class Entry:
    address: int
    error: BaseException | None
    def __init__(self, overload: Overload, signature: str) -> None: ...
    def capsule(self) -> object: ...

def map_arrays(overload: Overload, inputs: list[JavaArray], results: JavaArray) -> None: ...
