"""Pages of a mapped file that the file no longer has, or has no room for on its disk.

So that an access which has faulted can finish, the page is covered with a blank one for a moment.
The OS thread that covered it must uncover it before anybody can unmap the file.
"""

# For a handler of SIGBUS. False if it cannot be done: the mapping must be a shared one.
cdef extern bint cover_lost_page(void* address) noexcept nogil
cdef extern void uncover_lost_pages() noexcept nogil
