"""Python buffers as Java arrays: the array itself if it is a view of one, or else a copy."""

from __future__ import annotations

from pyjvm.bridge.calling.plans import DIRECT, Plan, Session
from pyjvm.bridge.wrappers.arrays import (
    JavaArray,
    blank_array,
    copy_rows,
    filled_array,
    viewed_array,
)
from pyjvm.bridge.wrappers.objects import ClassInfo, info_of
from pyjvm.bridge.wrappers.registry import find

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# By the format of the struct module and the size. Unsigned bytes keep their bits.
_CODES = {("?", 1): "Z", ("B", 1): "B", ("c", 1): "B", ("H", 2): "C", ("f", 4): "F", ("d", 8): "D"}
_CODES |= {
    (letter, size): code
    for letter in "bhilqn"
    for size, code in {1: "B", 2: "S", 4: "I", 8: "J"}.items()
}
# The array type for each format of native size.
ARRAY_NAMES = {
    letter: f"[{code}"
    for (letter, size), code in _CODES.items()
    if size == memoryview(b"").cast(letter).itemsize  # type: ignore[call-overload]
}
_BYTE_ORDERS = "@=<>!"
_NUMBER_FORMATS: dict[str, type] = (
    {"?": bool} | dict.fromkeys("efd", float) | dict.fromkeys("bhilqnBHILQN", int)
)


def view_of(value: Any) -> memoryview | None:
    try:
        return memoryview(value)
    except (TypeError, ValueError):
        return None


def element_code(view: memoryview) -> str | None:
    """The primitive type whose bits the elements have."""
    return _CODES.get((view.format.lstrip("@=<"), view.itemsize))


def is_numeric(view: memoryview) -> bool:
    return view.format.lstrip(_BYTE_ORDERS) in _NUMBER_FORMATS


def samples_of(view: memoryview) -> list[object]:
    """Lists as deep as a buffer, of the largest value that its type can hold and of zero."""
    letter = view.format.lstrip(_BYTE_ORDERS)
    if letter not in _NUMBER_FORMATS:
        return []
    samples: list[object] = [_NUMBER_FORMATS[letter]()]
    if _NUMBER_FORMATS[letter] is int:
        samples.insert(0, (1 << 8 * view.itemsize - letter.islower()) - 1)
    for _ in range(view.ndim):
        samples = [[sample] for sample in samples]
    return samples


def plan_copy(value: object, view: memoryview, code: str, target: ClassInfo) -> Plan | None:
    array_type = find(target.realm, "[" * view.ndim + code)
    if not array_type.is_subtype_of(target):
        return None

    def make(session: Session) -> object:
        original = viewed_array(target.realm, view)
        if original is not None and info_of(type(original)) is array_type:
            return original
        key = id(value), array_type
        if key not in session.copies:
            session.copies[key] = _copy(view, array_type, session)
        return session.copies[key]

    return Plan(DIRECT, make)


def _copy(view: memoryview, array_type: ClassInfo, session: Session) -> JavaArray:
    from math import prod

    *outer, length = view.shape or ()
    row_type = find(array_type.realm, array_type.internal_name[len(outer) :])
    rows = [blank_array(row_type, length) for _ in range(prod(outer))]
    copy_rows(rows, view, True)
    if not view.readonly:
        session.write_backs.append(lambda: copy_rows(rows, view, False))
    return _nest(rows, outer, array_type)


def _nest(rows: list[JavaArray], shape: list[int], array_type: ClassInfo) -> JavaArray:
    if not shape:
        return rows[0]
    inner_type = find(array_type.realm, array_type.internal_name[1:])
    size = len(rows) // shape[0] if rows else 0
    parts = [_nest(rows[i * size : (i + 1) * size], shape[1:], inner_type) for i in range(shape[0])]
    return filled_array(array_type, parts)


def with_write_back(value: Any, by_elements: Plan) -> Plan:
    """For a buffer whose elements had to be converted one by one."""

    def make(session: Session) -> object:
        array = by_elements.apply(value, session)
        before = _as_lists(array)
        session.write_backs.append(lambda: _write_changes(value, before, _as_lists(array)))
        return array

    return Plan(by_elements.cost, make)


def _as_lists(value: object) -> Any:
    return [_as_lists(item) for item in value] if isinstance(value, JavaArray) else value


def _write_changes(target: Any, before: list[Any], after: list[Any]) -> None:
    for i, (old, new) in enumerate(zip(before, after, strict=True)):
        if isinstance(old, list) and isinstance(new, list):
            _write_changes(target[i], old, new)
        elif old != new and (old == old or new == new):  # NaN is not equal to itself
            target[i] = new
            if target[i] != new and new == new:
                target[i] = old
                raise OverflowError(f"Java wrote {new!r}, which the argument cannot hold")
