"""Reflection.getCallerClass needs no stack walk where the caller's frame is in the unit."""

from pyjvm.jit.frontend.inlining import MARK_LAMBDA_FORM
from pyjvm.jit.frontend.scope import Scope

GET_CALLER_CLASS = "jdk/internal/reflect/Reflection::getCallerClass"
MARK_CALLER_SENSITIVE = 0x1  # as in classfile/format.pxd
# The walk in jdk/stacks/traces.pyx passes over some of these methods.
REFLECTION = ("java/lang/reflect/Method::", "jdk/internal/reflect/")


def known_caller(scope: Scope, callee: int) -> int | None:
    """If the callee is getCallerClass, the method whose class it would give."""
    if scope.facts.name(callee) != GET_CALLER_CLASS or not scope.marks & MARK_CALLER_SENSITIVE:
        return None
    caller = scope.caller
    while caller and caller.marks & MARK_LAMBDA_FORM:
        caller = caller.caller
    if caller and not scope.facts.name(caller.method).startswith(REFLECTION):
        return caller.method
    return None
