"""The ways into a method, and the Code that it gets on its first call."""

from pyjvm.classfile.format cimport file_at
from pyjvm.heap.layout cimport Value
from pyjvm.interpreter.register_code cimport RegisterCode, Step
from pyjvm.runtime.model cimport VM, Code, Instruction, Method, Resumed, Thread
from pyjvm.system.types cimport u32

cdef extern void interpreter_start(VM* vm) noexcept nogil
# The Code of a method that has bytecode, made if need be. Never collects, throws or runs Java.
cdef extern Code* code_of(VM* vm, Method* method) noexcept nogil
# Fills in a zeroed Code that has room for the instructions. Nothing in it has been reached.
cdef extern void prepare_code(Code* code, Method* method, const RegisterCode* source) noexcept nogil
# The frame entry of a method that runs in the loop.
cdef extern Resumed enter_loop(Value* fp, Thread* thread, Method* method) noexcept nogil


cdef inline const RegisterCode* source_of(const Code* code) noexcept nogil:
    return <const RegisterCode*>code.source


cdef inline u32 index_of(const Code* code, const Instruction* pc) noexcept nogil:
    return pc - &code.instructions[0]


cdef inline const Step* step_of(const Code* code, const Instruction* pc) noexcept nogil:
    return &source_of(code).steps[index_of(code, pc)]


cdef inline int bytecode_of(const Method* method, const Step* step) noexcept nogil:
    return file_at(method.owner.file, method.info.code.offset)[step.bci]
