"""What -XX:CompileCommand says of a method. None of these collects."""

from pyjvm.runtime.model cimport VM, Method

# By `exclude`, or by a `compileonly` that names others.
cdef extern bint is_excluded(VM* vm, const Method* method) noexcept nogil
cdef extern bint is_kept_out_of_line(VM* vm, const Method* method) noexcept nogil
cdef extern bint is_printed(VM* vm, const Method* method) noexcept nogil
