"""Dispatch tables and call profiles hold classes weakly: this drops those being unloaded."""

from operation_table cimport OP_call_megamorphic, OP_call_profiled

from pyjvm.heap.layout cimport expand
from pyjvm.interpreter.entries cimport source_of
from pyjvm.runtime.calls cimport purge_dispatch_table
from pyjvm.runtime.model cimport CallProfile, Class, Instruction
from pyjvm.runtime.unloading cimport each_class, is_unloading
from pyjvm.system.types cimport u32


cdef public void purge_profiles(Code* code) noexcept nogil:
    cdef Instruction* pc
    cdef CallProfile* profile
    cdef u32 i, entry
    for i in range(source_of(code).count):
        pc = &code.instructions[i]
        if pc.op == OP_call_profiled or pc.op == OP_call_megamorphic:
            profile = <CallProfile*>pc.k
            for entry in range(2):
                if profile.classes[entry] and is_unloading(<Class*>expand(profile.classes[entry])):
                    profile.classes[entry] = 0
                    profile.targets[entry] = NULL


cdef void purge_class(Class* cls, void* context) noexcept nogil:
    cdef int i
    for i in range(0 if is_unloading(cls) else cls.method_count):
        purge_dispatch_table(&cls.methods[i])
        if cls.methods[i].code:
            purge_profiles(cls.methods[i].code)


cdef public void purge_call_sites(VM* vm) noexcept nogil:
    each_class(vm, purge_class, NULL)
