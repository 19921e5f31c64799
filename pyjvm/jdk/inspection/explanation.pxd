"""Writes to the journal every form of the methods that -XX:CompileCommand=print names."""

from pyjvm.runtime.model cimport VM, Thread

# For when no program will run them: initialises the class, and links all that those methods use.
# If the class cannot be had, the journal says why.
cdef extern void prepare_explanation(Thread* thread, const char* class_name) noexcept nogil
# The world must be stopped.
cdef extern void explain_methods(VM* vm) noexcept nogil
