"""What -XX:+PrintClassHistogram prints."""

from pyjvm.runtime.model cimport VM

# Counts the objects in the heap by class, dead ones too. The world must be stopped.
cdef extern void print_class_histogram(VM* vm) noexcept nogil
