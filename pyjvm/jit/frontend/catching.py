"""Handlers that a failed check can jump to without making an exception, since they ignore it."""

from pyjvm.jit.frontend.register_code import RegisterCode
from pyjvm.opcodes.model import Fault

# The catch types that show a program to expect a fault. Only the JDK can define these names.
EXPECTING = {
    Fault.NULL_POINTER: (b"java/lang/NullPointerException",),
    Fault.INDEX: (
        b"java/lang/ArrayIndexOutOfBoundsException",
        b"java/lang/IndexOutOfBoundsException",
    ),
    Fault.DIVISION: (b"java/lang/ArithmeticException",),
    Fault.CAST: (b"java/lang/ClassCastException",),
}
# These catch every fault. Checks under them stay guards, which can leave loops.
BROAD = (b"", b"java/lang/Throwable", b"java/lang/Exception", b"java/lang/RuntimeException")


def first_catcher(
    code: RegisterCode, catch_types: bytes, index: int, fault: Fault
) -> tuple[int, bool] | None:
    """The step that catches the fault in this method, and whether it names that fault."""
    names = catch_types.split(b"\0")
    for number, handler in code.covering(index):
        if names[number] in EXPECTING[fault] + BROAD:
            return handler.target, names[number] not in BROAD
    return None


def ignores_exception(code: RegisterCode, target: int) -> bool:
    """Whether the handler drops it, or only stores it in a variable that is never read."""
    step, exception = code.steps[target], 1 << code.exception_slot
    if step.row.name == "move_L" and code.live[target] & exception:
        return not code.live[target + 1] & (exception | step.written)
    return not code.live[target] & exception
