"""Failed resolutions, which must fail in the same way ever after (JVMS 5.4.3).

A key is a constant's index or, for a call site, any larger number that is unique in the class.
"""

from pyjvm.runtime.model cimport Class, Thread
from pyjvm.system.types cimport u32, u64

# If a failure is recorded under the key, throws it again and gives true.
cdef extern bint repeat_failure(Thread* thread, Class* user, u64 key) noexcept nogil
# Records the pending exception if it is a LinkageError. It stays pending.
cdef extern void record_failure(Thread* thread, Class* user, u64 key) noexcept nogil
# Settles a constant as `value`, or with NULL as the pending exception, unless another thread
# was first. Gives what Class.resolved now holds, or NULL with the exception pending.
cdef extern void* settle_constant(
    Thread* thread, Class* user, u32 index, void* value
) noexcept nogil
