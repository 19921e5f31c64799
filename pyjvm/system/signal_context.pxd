"""The registers of the code that a signal has interrupted."""

cdef extern from "<ucontext.h>" nogil:
    """
    #define MACHINE_OF(context) (((ucontext_t *)(context))->uc_mcontext)
    #if defined(__aarch64__)
    enum { REGISTER_COUNT = 31 };
    #define interrupted_registers(context) ((char **)MACHINE_OF(context).regs)
    #define interrupted_address(context) ((char *)MACHINE_OF(context).pc)
    #define interrupted_frame(context) ((void **)MACHINE_OF(context).regs[29])
    #else
    enum { REGISTER_COUNT = REG_RSP };
    #define interrupted_registers(context) ((char **)MACHINE_OF(context).gregs)
    #define interrupted_address(context) ((char *)MACHINE_OF(context).gregs[REG_RIP])
    #define interrupted_frame(context) ((void **)MACHINE_OF(context).gregs[REG_RBP])
    #endif
    """
    enum: REGISTER_COUNT  # of the general ones
    char** interrupted_registers(void* context)
    char* interrupted_address(void* context)
    void** interrupted_frame(void* context)
