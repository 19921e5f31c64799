"""Holds the processor's two functions in assembly."""

cdef extern from *:
    """
    __asm__(UNWINDABLE_FUNCTION("call_with_words", CALL_WITH_WORDS)
            UNWINDABLE_FUNCTION("enter_callback", ENTER_CALLBACK));
    """
