"""Living within a limit on address space, such as `ulimit -v` sets."""

from pyjvm.system.types cimport u64

# The limit when it was first asked for; all ones if there is none.
cdef extern u64 address_space_limit() noexcept nogil
# Whether so much can be mapped, and still leave some for the data that a VM cannot do without.
cdef extern bint can_spare_address_space(size_t size) noexcept nogil
