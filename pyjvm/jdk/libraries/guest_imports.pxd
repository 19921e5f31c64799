"""What the JDK's libraries get for some of the C library's functions in a VM that has a ledger."""

# NULL if the function is to be left as it is.
cdef extern void* guest_import(const char* library, const char* name) noexcept nogil
