"""The VM's part in blocking a virtual thread on a monitor without holding its carrier.

The VM sets the thread's state and unmounts it. VirtualThread.afterYield takes it from there, and
VirtualThread's unblocker thread schedules those that the VM lists as woken.
"""

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.model cimport VM, Class, Thread
from pyjvm.system.types cimport i64

cdef extern void virtual_threads_start(VM* vm, Class* cls) noexcept nogil
# NULL unless it is a virtual thread that has run and not ended.
cdef extern Thread* virtual_thread_of(VM* vm, Object* java_thread) noexcept nogil
# One of these two comes before yield_continuation. The second, before the monitor is given up.
cdef extern void prepare_to_enter(Thread* thread) noexcept nogil
cdef extern void prepare_to_wait(Thread* thread, i64 millis) noexcept nogil
# Moves it from waiting to being blocked.
cdef extern void notify_virtual(Thread* waiter) noexcept nogil
cdef extern void unblock_virtual(Thread* thread, Object* java_thread) noexcept nogil
# Waits until some are woken, and gives them, linked through VirtualThread.next.
cdef extern Object* take_unblocked(Thread* thread) noexcept nogil
