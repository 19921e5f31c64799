from libc.math cimport (
    ceil, copysign, cos, exp, fabs, floor, fma, fmaf, fmod, log, pow, rint, sin, tan,
)
from libc.string cimport memmove

from pyjvm.runtime.flags cimport flag
from pyjvm.runtime.model cimport Library
from pyjvm.system.types cimport i64

cdef extern from "routines.gen.h" nogil:
    const void* choose_routines(int avx_level)


cdef double floating_remainder(double a, double b) noexcept nogil:
    """Before 2.38, glibc's fmod takes a step for each bit of the quotient."""
    cdef double dividend = fabs(a), divisor = fabs(b), quotient = dividend / divisor
    if dividend < divisor:
        return a
    if not quotient < <double>(1L << 52):
        return fmod(a, b)
    # The quotient may have been rounded up to a whole number. Both steps are exact.
    cdef double remainder = fma(-<double><i64>quotient, divisor, dividend)
    return copysign(remainder + divisor if remainder < 0 else remainder, a)


cdef public void library_start(VM* vm) noexcept nogil:
    cdef Library* library = &vm.library
    library.memmove = memmove
    library.fmod, library.pow, library.fma, library.fmaf = floating_remainder, pow, fma, fmaf
    library.floor, library.ceil, library.rint = floor, ceil, rint
    library.sin, library.cos, library.tan, library.exp, library.log = sin, cos, tan, exp, log
    library.routines = choose_routines(flag(vm, "UseAVX"))
