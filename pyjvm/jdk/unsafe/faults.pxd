"""Access to a mapped file that has shrunk throws InternalError, at the thread's next poll."""

# Takes SIGBUS for good. Call it before Java maps a file.
cdef extern void watch_mapped_files() noexcept nogil
