"""The verifier's ways out. No function here whose name starts with `fail` returns."""

from pyjvm.classfile.verifier.state cimport Type, Verifier

# A VerifyError at the current instruction.
cdef extern void fail_code(
    Verifier* verifier, const char* reason, const char* format, ...
) noexcept nogil
# The same, for an instruction that is wrong whatever the types are.
cdef extern void fail_instruction(Verifier* verifier, const char* format, ...) noexcept nogil
# ClassFormatErrors: for a table of the method, and for a stack map that cannot be decoded.
cdef extern void fail_table(Verifier* verifier, const char* format, ...) noexcept nogil
cdef extern void fail_decoding(Verifier* verifier, const char* problem) noexcept nogil
cdef extern void fail_loading(Verifier* verifier) noexcept nogil

cdef extern const char* describe_type(Verifier* verifier, Type type) noexcept nogil
# Reasons. `part` is "stack" or "locals"; `expected` is a description, or NULL.
cdef extern const char* explain_slot(
    Verifier* verifier, Type found, const char* part, int index, const char* expected
) noexcept nogil
# For the entry that was popped last.
cdef extern const char* explain_popped(Verifier* verifier, const char* expected) noexcept nogil
