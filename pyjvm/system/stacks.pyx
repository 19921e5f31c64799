"""The code that switches stacks."""

cdef extern from "registers.h" nogil:
    """
    DEFINE_STACK_SWITCH(switch_stacks);
    """
