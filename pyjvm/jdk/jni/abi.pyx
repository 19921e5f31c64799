"""Holds the processor's two functions in assembly."""

cdef extern from *:
    """
    __asm__(ASSEMBLY_FUNCTION("call_with_words", CALL_WITH_WORDS)
            ASSEMBLY_FUNCTION("enter_callback", ENTER_CALLBACK));
    """
