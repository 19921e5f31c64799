from collections.abc import Callable

class Machine:
    realm: object
    on_vacant: Callable[[], None]
    write: Callable[[int, bytes], None]
    @property
    def is_open(self) -> bool: ...
