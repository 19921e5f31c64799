"""Native stacks: room on them, and moving an OS thread from one to another."""

from libc.string cimport memset

cdef extern from "registers.h" nogil:
    """
    void switch_stacks(void **save, void *resume, void *argument);
    #define hold_until_here(pointer) __asm__ volatile("" :: "g"(pointer))
    """
    const size_t SAVED_WORDS, RETURN_WORD, ENTRY_WORDS
    void switch_stacks(void** save, void* resume, void* argument)
    void* alloca "__builtin_alloca"(size_t size)
    # Keeps a pointer where the scan of the stack finds it.
    void hold_until_here(const void* pointer)


cdef inline void* prepare_stack(char* base, void* function) noexcept nogil:
    """What to resume so that the function, which must not return, starts below `base`."""
    cdef size_t words = SAVED_WORDS + ENTRY_WORDS
    cdef void** saved = <void**>base - words
    memset(saved, 0, words * sizeof(void*))
    saved[RETURN_WORD] = function
    return saved
