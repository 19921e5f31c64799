"""Structured locking (JVMS 2.11.10): a method must exit the monitors that it enters, and no others.

That is proved for what compilers write. A method for which the proof fails lists its monitors at
run time instead: its steps that lock and unlock have a LockDuty as their `k`, are never linked,
and keep it from being compiled.
"""

from operation_table cimport OP_monitorenter, OP_monitorexit

from pyjvm.heap.layout cimport Object, Value
from pyjvm.interpreter.register_code cimport RegisterCode, Step
from pyjvm.runtime.model cimport Thread

# The input of the last two is what a synchronized method has locked, or else null.
cdef enum LockDuty:
    NO_DUTY
    LISTED  # an enter or an exit
    BEFORE_RETURN
    BEFORE_THROW

cdef extern bint has_paired_locks(const RegisterCode* code) noexcept nogil
# Does the work of a step that has a duty, for the frame at `fp`.
cdef extern void do_lock_duty(
    Thread* thread, Value* fp, const Step* step, Object* obj
) noexcept nogil


cdef inline bint has_lock_duty(const Step* step) noexcept nogil:
    return (step.op == OP_monitorenter or step.op == OP_monitorexit) and step.k != NO_DUTY
