"""Python's protocols for Java's interfaces.

These classes are never bases: their functions are copied into each Java class that has the
interface, unless it has a member of the same name. So Java's hierarchy needs no linear order.
"""

from __future__ import annotations

import _collections_abc as abc
import operator

from pyjvm.bridge.calling.calls import Stepper
from pyjvm.bridge.wrappers.objects import ClassInfo
from pyjvm.bridge.wrappers.registry import find

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_MISSING = object()


def _holds(test: Any, value: object) -> bool:
    """What cannot be converted is in no Java container."""
    try:
        return bool(test(value))
    except (TypeError, OverflowError):
        return False


def _place(items: Any, key: Any) -> int:
    place, length = operator.index(key), items.size()
    if not -length <= place < length:
        raise IndexError(f"index {place} is out of bounds for length {length}")
    return place + length if place < 0 else place


class _AutoCloseable:
    def __enter__(self: Any) -> Any:
        return self

    def __exit__(self: Any, *_: object) -> None:
        self.close()


def _ordering(test: Any) -> Any:
    def compare(self: Any, other: object) -> Any:
        try:
            return NotImplemented if other is None else test(self.compareTo(other), 0)
        except TypeError:  # ClassCastException too
            return NotImplemented

    return compare


class _Comparable:
    __lt__ = _ordering(operator.lt)
    __le__ = _ordering(operator.le)
    __gt__ = _ordering(operator.gt)
    __ge__ = _ordering(operator.ge)


class _Number:
    def __int__(self: Any) -> Any:
        return self.longValue()

    def __float__(self: Any) -> Any:
        return self.doubleValue()


class _BigInteger:
    def __int__(self: Any) -> int:
        return int.from_bytes(self.toByteArray(), signed=True)

    __index__ = __int__


class _BigDecimal:
    def __int__(self: Any) -> int:
        return int(self.toBigInteger())


class _CharSequence:
    def __len__(self: Any) -> Any:
        return self.length()


class _Path:
    def __fspath__(self: Any) -> str:
        return str(self)


class _Iterable:
    def __iter__(self: Any) -> Any:
        return self.iterator()


class _Iterator:
    def __iter__(self: Any) -> Any:
        return self


class _Collection:
    def __len__(self: Any) -> Any:
        return self.size()

    def __contains__(self: Any, value: object) -> bool:
        return _holds(self.contains, value)


class _List:
    def __getitem__(self: Any, key: Any) -> Any:
        if isinstance(key, slice):
            return [self.get(i) for i in range(*key.indices(self.size()))]
        return self.get(_place(self, key))

    def __setitem__(self: Any, key: Any, value: Any) -> None:
        if not isinstance(key, slice):
            self.set(_place(self, key), value)
            return
        places, values = range(*key.indices(self.size())), list(value)
        if len(places) == len(values):
            for place, item in zip(places, values, strict=True):
                self.set(place, item)
        elif places.step == 1:
            self.addAll(places.start + len(places), values)
            self.subList(places.start, places.start + len(places)).clear()
        else:
            raise ValueError(
                f"{len(values)} values cannot replace an extended slice of {len(places)}"
            )

    def __delitem__(self: Any, key: Any) -> None:
        is_slice = isinstance(key, slice)
        places = range(*key.indices(self.size())) if is_slice else [_place(self, key)]
        for place in sorted(places, reverse=True):
            self.remove(place)

    def __reversed__(self: Any) -> Iterator[Any]:
        cursor = self.listIterator(self.size())
        while cursor.hasPrevious():
            yield cursor.previous()

    def append(self: Any, value: object) -> None:
        self.add(value)

    def extend(self: Any, values: Any) -> None:
        self.addAll(list(values))

    def insert(self: Any, place: int, value: object) -> None:
        self.add(slice(place, None).indices(self.size())[0], value)

    def pop(self: Any, place: int = -1) -> Any:
        return self.remove(_place(self, place))

    index = abc.Sequence.index
    count = abc.Sequence.count


class _Map:
    def __len__(self: Any) -> Any:
        return self.size()

    def __iter__(self: Any) -> Any:
        return self.keySet().iterator()

    def __contains__(self: Any, key: object) -> bool:
        return _holds(self.containsKey, key)

    def __getitem__(self: Any, key: object) -> Any:
        value = self.get(key)
        if value is None and key not in self:
            raise KeyError(key)
        return value

    def __setitem__(self: Any, key: object, value: object) -> None:
        self.put(key, value)

    def __delitem__(self: Any, key: object) -> None:
        if key not in self:
            raise KeyError(key)
        self.remove(key)

    def keys(self: Any) -> Any:
        return self.keySet()

    def items(self: Any) -> Any:
        return abc.ItemsView(self)

    def pop(self: Any, key: object, default: object = _MISSING) -> Any:
        if key in self:
            return self.remove(key)
        if default is _MISSING:
            raise KeyError(key)
        return default

    setdefault = abc.MutableMapping.setdefault
    update = abc.MutableMapping.update


class _Entry:
    def __iter__(self: Any) -> Iterator[Any]:
        return iter((self.getKey(), self.getValue()))


class _Array:
    def __repr__(self: Any) -> str:
        return f"<{type(self).__name__} of length {len(self)}>"

    __reversed__ = abc.Sequence.__reversed__
    index = abc.Sequence.index
    count = abc.Sequence.count


# Later ones win.
_PROTOCOLS: dict[str, type] = {
    "java/lang/AutoCloseable": _AutoCloseable,
    "java/lang/Comparable": _Comparable,
    "java/lang/Number": _Number,
    "java/math/BigInteger": _BigInteger,
    "java/math/BigDecimal": _BigDecimal,
    "java/lang/CharSequence": _CharSequence,
    "java/io/File": _Path,
    "java/nio/file/Path": _Path,
    "java/util/Map$Entry": _Entry,
    "java/util/stream/BaseStream": _Iterable,
    "java/util/Enumeration": _Iterator,
    "java/util/Iterator": _Iterator,
    "java/lang/Iterable": _Iterable,
    "java/util/Collection": _Collection,
    "java/util/List": _List,
    "java/util/Map": _Map,
    "[": _Array,
}
_STEPS = {
    "java/util/Enumeration": (b"hasMoreElements", b"nextElement"),
    "java/util/Iterator": (b"hasNext", b"next"),
}
# The others are recognised by their methods.
_ABSTRACT_BASES: dict[str, Any] = {
    "java/util/List": abc.MutableSequence,
    "java/util/Map": abc.MutableMapping,
    "[": abc.Sequence,
}


def protocol_members(info: ClassInfo, names: set[str]) -> dict[str, object]:
    """`names` are those of the class's supertypes, with "[" for an array."""
    members: dict[str, object] = {}
    for name, protocol in _PROTOCOLS.items():
        if name in names:
            members |= {key: value for key, value in vars(protocol).items() if callable(value)}
            if name in _STEPS:
                members["__next__"] = Stepper(find(info.realm, name), *_STEPS[name]).function()
    return members


def register(cls: type, names: set[str]) -> None:
    for name in names & _ABSTRACT_BASES.keys():
        _ABSTRACT_BASES[name].register(cls)
