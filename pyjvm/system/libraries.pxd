"""The programs and shared libraries that the process has loaded."""

# Gives back the pages of code and constants of the one that holds the address. A fault maps again
# whatever is needed later. It must have no relocations in those.
cdef extern void discard_library_pages(const void* address) noexcept nogil
