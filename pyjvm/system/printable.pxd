"""A class file's names may hold any character, but must not break the lines of a log."""

cdef enum:
    DELETE = 0x7F


cdef inline char* make_printable(char* text) noexcept nogil:
    """Turns control characters into question marks, in place."""
    cdef char* cursor = text
    while cursor[0]:
        if <unsigned char>cursor[0] < c' ' or cursor[0] == DELETE:
            cursor[0] = c'?'
        cursor += 1
    return text
