"""Invocation counters decay, so that a method is hot for its rate of calls and not for its age."""

from pyjvm.runtime.model cimport VM

cdef extern void decay_start(VM* vm) noexcept nogil
