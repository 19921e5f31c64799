"""What compiled code calls."""

from pyjvm.tiering.linkage cimport Helpers

cdef extern void fill_helpers(Helpers* helpers) noexcept nogil
