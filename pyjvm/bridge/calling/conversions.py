"""Python values as Java values. `values` does the commonest cases without coming here."""

from __future__ import annotations

import operator
import os
import sys
from _collections_abc import Mapping, Sequence, Set, ValuesView
from types import FunctionType

from pyjvm.bridge.callbacks.peer_classes import callable_class
from pyjvm.bridge.callbacks.peers import peer_of_callable
from pyjvm.bridge.calling import buffers
from pyjvm.bridge.calling.kinds import takes
from pyjvm.bridge.calling.plans import BOXED, DIRECT, NARROWED, OVERFLOWS, PHASE, Plan, Session
from pyjvm.bridge.calling.shortcuts import ARRAY_LIST, LINKED_MAP, new_collection, new_map
from pyjvm.bridge.mirrors.members import functional_methods
from pyjvm.bridge.wrappers.arrays import filled_array
from pyjvm.bridge.wrappers.objects import ClassInfo, info_of
from pyjvm.bridge.wrappers.registry import find
from pyjvm.bridge.wrappers.values import plain_value, to_wrapper

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# JLS 5.1.2, the closest first. A double comes before a float, which would lose more digits.
WIDENINGS = {
    "Z": "Z",
    "B": "BSIJDF",
    "S": "SIJDF",
    "C": "CIJDF",
    "I": "IJDF",
    "J": "JDF",
    "F": "FD",
    "D": "D",
}
INTEGER_BITS = {"B": 8, "S": 16, "I": 32, "J": 64}
BOXES = {
    "Z": "java/lang/Boolean",
    "B": "java/lang/Byte",
    "C": "java/lang/Character",
    "S": "java/lang/Short",
    "I": "java/lang/Integer",
    "J": "java/lang/Long",
    "F": "java/lang/Float",
    "D": "java/lang/Double",
}
STRING = "T"  # for ClassInfo.accepts
OTHER_BOX = BOXED + 10  # such as a Long for 1
AS_OBJECT = BOXED + 90  # a container, where any object would do
ELEMENT_WEIGHT = 0.4
LAST_UNIT = "\uffff"


class Cast:
    """A value with a Java type, which then decides among overloads. See JVM.cast."""

    __slots__ = ("type", "value")

    def __init__(self, value: object, target: ClassInfo) -> None:
        self.type = target
        self.value = convert(value, target)
        if target.code == "L":
            self.value = to_wrapper(self.value, target)
        else:
            self.value = filled_array(target.array_type, [self.value])[0]

    def __repr__(self) -> str:
        return f"({self.type.name}) {self.value!r}"


def kind_name(value: object) -> str:
    """What errors call the type of a value."""
    info = value.type if isinstance(value, Cast) else info_of(type(value))
    if info is not None and not info.is_peer:
        return info.name
    return "None" if value is None else type(value).__name__


def convert(value: object, target: ClassInfo, session: Session | None = None) -> object:
    found = plan(value, target)
    if found is None:
        raise TypeError(f"{kind_name(value)} cannot be converted to Java's {target.name}")
    return found.apply(value, session or Session())


def choice_key(value: object) -> object:
    """All that the costs of a value depend on, if it has no kind; None if that is unknown."""
    if type(value) is Cast:
        return value.type, value.value is None
    if hasattr(type(value), "__java__"):
        substitute = value.__java__()  # type: ignore[attr-defined]
        return info_of(type(substitute)) or choice_key(substitute)
    view = buffers.view_of(value)
    if view is not None and view.ndim and buffers.is_numeric(view):
        return type(value), view.format, view.ndim
    return None


def plan(value: object, target: ClassInfo) -> Plan | None:
    if value is None:
        return Plan(DIRECT) if target.code == "L" else None
    if planner := _PLANNERS.get(type(value)):
        return planner(value, target)
    if hasattr(type(value), "__java__"):
        return _plan_as(value.__java__(), target)  # type: ignore[attr-defined]
    if info := info_of(type(value)):
        return _plan_wrapper(value, info, target)
    if info := info_of(value):
        return _plan_as(info.mirror, target)
    for kind, exact in _EXACT_VALUES.items():
        if isinstance(value, kind):
            return _plan_as(exact(value), target)
    if (view := buffers.view_of(value)) is not None:
        return _plan_buffer(value, view, target)
    return _plan_by_protocol(value, target)


def _plan_as(substitute: object, target: ClassInfo, surcharge: int = 0) -> Plan | None:
    found = plan(substitute, target)
    return found and Plan(found.cost + surcharge, lambda session: found.apply(substitute, session))


def _plan_by_protocol(value: Any, target: ClassInfo) -> Plan | None:
    if hasattr(type(value), "__index__"):
        return _plan_as(operator.index(value), target)
    if target.code != "L":
        return None
    if isinstance(value, os.PathLike):
        return _plan_path(value, target)
    if "decimal" in sys.modules and isinstance(value, sys.modules["decimal"].Decimal):
        return _plan_decimal(value, target)
    if isinstance(value, Mapping):
        return _plan_mapping(value, target)
    if isinstance(value, Set):
        return _plan_collection(value, target, "java/util/LinkedHashSet")
    if isinstance(value, ValuesView):
        return _plan_sequence(list(value), target)
    if isinstance(value, Sequence):
        return _plan_sequence(value, target)
    return _plan_callable(value, target) if callable(value) else None


# ---- Numbers and text


def _primitive_cost(code: str, target: ClassInfo) -> int | None:
    """For a value that has the primitive type `code` in Java."""
    if target.code in WIDENINGS[code]:
        return DIRECT + WIDENINGS[code].index(target.code)
    return BOXED if target.accepts(code) else None


def _fits(number: int, code: str) -> bool:
    return (number if number >= 0 else ~number).bit_length() < INTEGER_BITS[code]


def _plan_int(number: int, target: ClassInfo) -> Plan | None:
    is_int = _fits(number, "I") and not (target.code == "L" and target.realm.boxes_ints_as_long)
    cost = _primitive_cost("I" if is_int else "J", target)
    if cost is not None and _fits(number, "J"):
        return Plan(cost)
    if target.internal_name == "java/math/BigInteger":
        return Plan(OTHER_BOX + len(BOXES), lambda _: target.python(f"{number:x}", 16))
    code = target.boxed_code or target.code
    if code not in "BSIJFD":
        return None if cost is None else Plan(OVERFLOWS)
    if code in INTEGER_BITS and not _fits(number, code):
        return Plan(OVERFLOWS)
    rank = "IJDFSB".index(code)
    if code in "SB" or not _fits(number, "J"):
        return Plan(NARROWED + rank + (len(BOXES) if target.boxed_code else 0))
    return Plan(OTHER_BOX + rank)


def _plan_narrowing(cost: int | None, code: str, target: ClassInfo) -> Plan | None:
    if cost is not None:
        return Plan(cost)
    if code in (target.code, target.boxed_code):
        return Plan(NARROWED + (target.code != code))
    return None


def _plan_float(_: float, target: ClassInfo) -> Plan | None:
    return _plan_narrowing(_primitive_cost("D", target), "F", target)


def _plan_decimal(number: object, target: ClassInfo) -> Plan | None:
    exact = find(target.realm, "java/math/BigDecimal")
    return Plan(BOXED, lambda _: exact.python(str(number))) if exact.is_subtype_of(target) else None


def _plan_bool(_: bool, target: ClassInfo) -> Plan | None:
    cost = _primitive_cost("Z", target)
    return None if cost is None else Plan(cost)


def _plan_str(text: str, target: ClassInfo) -> Plan | None:
    if target.accepts(STRING):
        return Plan(DIRECT)
    return _plan_narrowing(None, "C", target) if len(text) == 1 and text <= LAST_UNIT else None


def _plan_primitive(value: Any, code: str, target: ClassInfo) -> Plan | None:
    """For a value whose primitive type is settled."""
    cost = _primitive_cost(code, target)
    if cost is None:
        return None
    if target.code == "L":
        return Plan(cost, lambda _: to_wrapper(value, find(target.realm, BOXES[code])))
    return Plan(cost, lambda _: ord(value) if code == "C" and target.code != "C" else value)


def _plan_cast(cast: Cast, target: ClassInfo) -> Plan | None:
    if cast.type.code != "L":
        return _plan_primitive(cast.value, cast.type.code, target)
    found = _plan_wrapper(cast.value, cast.type, target)
    return found and Plan(found.cost, lambda session: found.apply(cast.value, session))


def _plan_wrapper(wrapper: object, info: ClassInfo, target: ClassInfo) -> Plan | None:
    if info.is_subtype_of(target):
        return Plan(DIRECT)
    if info.realm is not target.realm:
        info.realm.check_open()
        raise TypeError(f"this {kind_name(wrapper)} belongs to another VM")
    if info.boxed_code and target.code != "L" and wrapper is not None:
        found = _plan_primitive(plain_value(wrapper), info.boxed_code, target)
        return found and Plan(BOXED + found.cost, found.make)
    return None


# ---- Containers


def _representatives(items: Sequence[Any]) -> Sequence[object]:
    """A few of the items, which suit a type only if all of them do."""
    kinds = set(map(type, items))
    if kinds == {float}:
        return items[:1]
    if kinds == {int}:
        return min(items), max(items)
    if kinds == {str}:
        return min(items), max(items), max(items, key=len)
    return items


def _plan_array(items: Sequence[object], target: ClassInfo, element: ClassInfo) -> Plan | None:
    worst: float = DIRECT
    for item in _representatives(items):
        found = plan(item, element)
        if found is None:
            return None
        worst = max(worst, found.cost)
    # After the collections, before Object, and in the order that the elements have by themselves.
    cost = worst if worst >= NARROWED else BOXED + 1 + worst * ELEMENT_WEIGHT
    return Plan(cost, lambda _: filled_array(target, items))


def _container_cost(target: ClassInfo, made: str) -> int | None:
    if not find(target.realm, made).is_subtype_of(target):
        return None
    return AS_OBJECT if target.accepts(STRING) else BOXED


def _plan_collection(items: Any, target: ClassInfo, made: str) -> Plan | None:
    cost = _container_cost(target, made)
    if cost is None:
        return None
    return Plan(cost, lambda _: new_collection(find(target.realm, made), items))


def _plan_sequence(items: Sequence[object], target: ClassInfo) -> Plan | None:
    if element := target.component:
        return _plan_array(items, target, element)
    return _plan_collection(items, target, ARRAY_LIST)


def _plan_mapping(mapping: Mapping[object, object], target: ClassInfo) -> Plan | None:
    cost = _container_cost(target, LINKED_MAP)
    if cost is None:
        return None
    return Plan(cost, lambda _: new_map(find(target.realm, LINKED_MAP), mapping))


def _plan_buffer(value: Any, view: memoryview, target: ClassInfo) -> Plan | None:
    code = buffers.element_code(view)
    if view.ndim == 0:  # one of NumPy's scalars
        if not hasattr(value, "item"):
            return None
        typed = _plan_primitive(value.item(), code, target) if code and code in "ZFD" else None
        return typed or _plan_as(value.item(), target)
    if code and (found := buffers.plan_copy(value, view, code, target)):
        return found
    if target.code != "L" or not hasattr(value, "tolist"):
        return None
    cost = _cost_by_elements(value, view, target)
    if cost is None:
        return None
    found = Plan(NARROWED + cost, lambda session: convert(value.tolist(), target, session))
    return (
        buffers.with_write_back(value, found) if target.component and not view.readonly else found
    )


def _cost_by_elements(value: Any, view: memoryview, target: ClassInfo) -> float | None:
    """For numbers the type decides, so that no overload has to read a large array."""
    plans = [plan(sample, target) for sample in buffers.samples_of(view) or [value.tolist()]]
    costs = [found.cost + PHASE * rank for rank, found in enumerate(plans) if found]
    return min(costs) * ELEMENT_WEIGHT if costs else None


def _plan_bytes(data: bytes, target: ClassInfo) -> Plan | None:
    return buffers.plan_copy(data, memoryview(data), "B", target)


def _plan_path(path: os.PathLike[Any], target: ClassInfo) -> Plan | None:
    file = find(target.realm, "java/io/File")
    if target is file:
        return Plan(BOXED + 1, lambda _: file.python(os.fsdecode(path)))
    if target.internal_name in ("java/nio/file/Path", "java/lang/Object"):
        return Plan(BOXED, lambda _: file.python(os.fsdecode(path)).toPath())
    return None


# ---- Callables


def _plan_callable(function: Callable[..., object], target: ClassInfo) -> Plan | None:
    methods = functional_methods(target)
    if not methods or not takes(function, methods[0].count):
        return None
    drops_result = methods[0].descriptor.endswith(")V")
    return Plan(BOXED + drops_result, lambda _: peer_of_callable(callable_class(target), function))


_PLANNERS: dict[type, Callable[[Any, ClassInfo], Plan | None]] = {
    int: _plan_int,
    float: _plan_float,
    bool: _plan_bool,
    str: _plan_str,
    list: _plan_sequence,
    tuple: _plan_sequence,
    dict: _plan_mapping,
    bytes: _plan_bytes,
    FunctionType: _plan_callable,
    Cast: _plan_cast,
}
# For subclasses, such as IntEnum and numpy.float64.
_EXACT_VALUES: dict[type, Callable[[Any], object]] = {
    int: int.__index__,
    float: float.__float__,
    str: str.__str__,
}
