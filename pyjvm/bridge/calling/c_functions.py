"""pyjvm.CFunction: a static method on primitives, for C code and for whole arrays."""

from __future__ import annotations

from pyjvm.bridge.calling.buffers import view_of
from pyjvm.bridge.calling.calls import Overload
from pyjvm.bridge.calling.functions import Entry, map_arrays
from pyjvm.bridge.calling.methods import StaticMethods
from pyjvm.bridge.names import parameter_descriptors, result_descriptor, type_name
from pyjvm.bridge.wrappers.arrays import blank_array, filled_array
from pyjvm.bridge.wrappers.values import to_wrapper

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# In C, and in ctypes.
C_TYPES = {
    "Z": ("_Bool", "c_bool"),
    "B": ("signed char", "c_int8"),
    "C": ("unsigned short", "c_uint16"),
    "S": ("short", "c_int16"),
    "I": ("int", "c_int32"),
    "J": ("long", "c_int64"),
    "F": ("float", "c_float"),
    "D": ("double", "c_double"),
    "V": ("void", ""),
}


def _types(overload: Overload) -> list[str]:
    """The result, and then the parameters."""
    return [result_descriptor(overload.descriptor), *parameter_descriptors(overload.descriptor)]


def _choose(method: object, parameters: tuple[str, ...]) -> Overload:
    if not isinstance(method, StaticMethods):
        raise TypeError(f"expected a static Java method, not {method!r}")
    suitable = [o for o in method.overloads if all(code in C_TYPES for code in _types(o))]
    if parameters:
        suitable = [o for o in suitable if tuple(map(type_name, _types(o)[1:])) == parameters]
    if len(suitable) == 1:
        return suitable[0]
    problem = "name the parameter types of one of" if suitable else "none suits, of"
    listed = "".join(f"\n    {overload}" for overload in suitable or method.overloads)
    raise TypeError(f"a C function needs a method on primitives alone; {problem}:{listed}")


def _is_column(value: object) -> bool:
    view = view_of(value)
    return (
        hasattr(value, "__len__") and not isinstance(value, str) if view is None else view.ndim > 0
    )


class CFunction:
    """A static method whose parameters and result are primitive.

    Name the parameter types if it has several such overloads: CFunction(Math.abs, "double").
    Any thread may call the pointer, with or without the GIL. An exception cannot pass through C:
    the call gives NaN or 0, and `check` raises it.
    """

    __module__ = "pyjvm"

    def __init__(self, method: object, *parameters: str) -> None:
        self._overload = _choose(method, parameters)

    def __repr__(self) -> str:
        return f"<CFunction {self._overload}>"

    @property
    def _entry(self) -> Entry:
        memo = self._overload.owner.memo
        if self._overload not in memo:
            memo[self._overload] = Entry(self._overload, self.signature)
        entry: Entry = memo[self._overload]
        return entry

    @property
    def signature(self) -> str:
        """Such as "double (double, int)"."""
        result, *parameters = (C_TYPES[code][0] for code in _types(self._overload))
        return f"{result} ({', '.join(parameters) or 'void'})"

    @property
    def address(self) -> int:
        """It stays safe to call for the life of the process."""
        return self._entry.address

    @property
    def capsule(self) -> object:
        """The address, named by the signature, as scipy.LowLevelCallable takes it."""
        return self._entry.capsule()

    @property
    def ctypes(self) -> Any:
        import ctypes

        names = (C_TYPES[code][1] for code in _types(self._overload))
        types: list[Any] = [getattr(ctypes, name) if name else None for name in names]
        return ctypes.CFUNCTYPE(*types)(self.address)

    def check(self) -> None:
        """Raise the first exception of the calls through the pointer since the last check."""
        error, self._entry.error = self._entry.error, None
        if error is not None:
            raise error

    def map(self, *arguments: object) -> Any:
        """A Java array of the results for each row of the arguments, which are one-dimensional.

        A single value stands for every row.
        """
        overload = self._overload
        if len(arguments) != overload.count:
            raise TypeError(f"{overload} takes {overload.count} arguments, not {len(arguments)}")
        result_type = overload.result.array_type
        inputs, lengths = [], set()
        for argument, parameter in zip(arguments, overload.parameters, strict=True):
            if _is_column(argument):
                inputs.append(to_wrapper(argument, parameter.array_type))
                lengths.add(len(inputs[-1]))
            else:
                inputs.append(filled_array(parameter.array_type, [argument]))
        if len(lengths) != 1:
            raise ValueError(f"expected arrays of one length, not of {sorted(lengths)}")
        results = blank_array(result_type, lengths.pop())
        map_arrays(overload, inputs, results)
        return results
