"""What all Java objects, and all Java exceptions, do in Python."""

from __future__ import annotations

from _thread import get_ident

from pyjvm.bridge.errors import VMClosedError
from pyjvm.bridge.pickling import reduce_object
from pyjvm.bridge.wrappers.objects import JavaException, info_of
from pyjvm.bridge.wrappers.values import plain_value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

LONGEST_REPR = 200
# Python code that catches the second catches the first too.
PYTHON_EXCEPTIONS = {
    "java/lang/ArithmeticException": ArithmeticError,
    "java/lang/ClassCastException": TypeError,
    "java/lang/IllegalArgumentException": ValueError,
    "java/lang/IndexOutOfBoundsException": IndexError,
    "java/lang/NullPointerException": ValueError,
}

_describing: set[int] = set()  # the threads that are asking Java about an exception


def _text(string: Any) -> str:
    """Of a String, whatever a converter has made of it."""
    return str(plain_value(string.__java__() if hasattr(string, "__java__") else string))


class JavaObject:
    """The base of every Java class and interface."""

    __module__ = "pyjvm"
    __slots__ = ()

    def __init__(self: Any, *arguments: object) -> None:
        self._construct(*arguments)

    def __class_getitem__(cls, arguments: object) -> type:
        """Type arguments are erased, as in Java."""
        parts = arguments if isinstance(arguments, tuple) else (arguments,)
        if any(isinstance(part, int | slice | str) for part in parts):
            raise TypeError(f"{cls.__name__}[...] takes only types")
        return cls

    def _construct(self, *arguments: object) -> None:
        """Run the constructor of the Java superclass. Only a Python subclass has one to run."""
        raise TypeError(f"a {type(self).__name__} is made by calling its class")

    def __str__(self: Any) -> str:
        return _text(self.toString())

    def __repr__(self) -> str:
        info = info_of(type(self))
        if info is None or info.is_peer:
            return object.__repr__(self)
        try:
            text = str(self)
        except VMClosedError:
            text = "of a closed VM"
        except JavaException:
            return object.__repr__(self)
        return f"<{info.name} {text if len(text) <= LONGEST_REPR else text[:LONGEST_REPR] + '...'}>"

    def __format__(self, specification: str) -> str:
        return format(str(self), specification)

    def __eq__(self: Any, other: object) -> Any:
        if self is other:
            return True
        try:
            return self.equals(other)
        except (TypeError, OverflowError) as error:
            if isinstance(error, JavaException):
                raise
            return NotImplemented

    def __hash__(self: Any) -> Any:
        return self.hashCode()

    def __reduce_ex__(self, protocol: object) -> Any:
        return reduce_object(self)


class JavaThrowable(JavaObject):
    """What a traceback shows of it is kept in Python, since the VM may be closed by then."""

    __slots__ = ()
    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def _kept_message(self: Any) -> str:
        if "_message" not in vars(self):
            try:
                self._message = _text(self.getMessage() or "")
            except (VMClosedError, JavaException):
                return ""
        return str(self._message)

    __str__ = _kept_message

    def __repr__(self) -> str:
        return f"{type(self).__module__}.{type(self).__qualname__}({self._kept_message()!r})"

    @property
    def __notes__(self: Any) -> Any:
        """The Java stack trace."""
        if "_notes" not in vars(self):
            self._notes = []
            try:
                lines = [f"    at {frame}" for frame in self.getStackTrace()]
            except (VMClosedError, JavaException):
                lines = []
            if lines:
                self._notes.append("\n".join(lines))
        return self._notes

    def _keep_description(self: Any) -> None:
        self.args, self._notes = self.args or (self._kept_message(),), self.__notes__

    def _note_raised(self: Any) -> None:
        """If that fails, as it does with no stack or memory left, the exception is raised bare."""
        if get_ident() in _describing:
            return
        _describing.add(get_ident())
        try:
            _describe_chain(self)
        except (JavaException, RecursionError):
            return
        finally:
            _describing.discard(get_ident())


def _describe_chain(exception: Any) -> None:
    seen = set()
    while isinstance(exception, JavaThrowable) and id(exception) not in seen:
        seen.add(id(exception))
        exception = _describe(exception)


def _describe(exception: Any) -> object:
    """Gives its cause."""
    exception.args = (exception._kept_message(),)
    cause = exception.getCause()
    if isinstance(cause, BaseException):
        exception.__cause__ = cause
    return cause
