from collections.abc import Iterable, Mapping

from pyjvm.bridge.wrappers.objects import ClassInfo

ARRAY_LIST: str
LINKED_MAP: str

def new_collection(kind: ClassInfo, items: Iterable[object]) -> object: ...
def new_map(kind: ClassInfo, mapping: Mapping[object, object]) -> object: ...
