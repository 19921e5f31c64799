"""What AddressSanitizer must be told about memory that we manage. In other builds it is nothing."""

cdef extern from * nogil:
    """
    #ifdef SANITIZED
    #include <sanitizer/asan_interface.h>
    #define RED_ZONE 16
    #define poison __asan_poison_memory_region
    #define unpoison __asan_unpoison_memory_region
    __attribute__((no_sanitize_address, noinline, unused))
    static unsigned long unchecked_word(const unsigned long *word) { return *word; }
    #else
    #define RED_ZONE 0
    #define poison(start, size) ((void)0)
    #define unpoison(start, size) ((void)0)
    #define unchecked_word(word) (*(word))
    #endif
    """
    const size_t RED_ZONE  # the bytes to leave between two blocks
    void poison(const void* start, size_t size)
    void unpoison(const void* start, size_t size)
    unsigned long unchecked_word(const void* word)
