"""Writes small class files. They have no stack maps, and the same calls give the same bytes."""

from pyjvm.runtime.model cimport Class, Thread
from pyjvm.system.buffer cimport Buffer
from pyjvm.system.containers cimport Vector
from pyjvm.system.types cimport i32, u32

# One of a class file's counted tables.
cdef struct Table:
    Buffer bytes
    u32 count

cdef struct ClassWriter:
    Class* host
    const char* name  # stands for the class itself, which has no name that could be resolved
    u32 this_class
    Table constants
    Table interfaces
    Table fields
    Table methods
    Table bootstraps
    Buffer code  # of the method being written
    Vector texts
    bint overflowed  # some text is too long for a constant

# The class is named after its host, which must not be hidden.
cdef extern void start_class(ClassWriter* writer, Class* host, const char* suffix) noexcept nogil
# Defines a hidden nestmate of the host that lives as long as its loader, and releases the writer.
# NULL with an exception pending, or with none if the writer has overflowed.
cdef extern Class* finish_class(Thread* thread, ClassWriter* writer) noexcept nogil
# As printf. The text lasts until the class is finished.
cdef extern const char* written(ClassWriter* writer, const char* format, ...) noexcept nogil
# The first type of a descriptor, by itself.
cdef extern const char* first_type(ClassWriter* writer, const char* descriptor) noexcept nogil

cdef extern void add_interface(ClassWriter* writer, const char* name) noexcept nogil
cdef extern void add_field(
    ClassWriter* writer, u32 access, const char* name, const char* descriptor
) noexcept nogil
# With the code emitted since the last one, which may use one local beyond its arguments.
cdef extern void add_method(
    ClassWriter* writer, u32 access, const char* name, const char* descriptor, u32 max_stack
) noexcept nogil

cdef extern void emit(ClassWriter* writer, int bytecode) noexcept nogil
cdef extern void emit_int(ClassWriter* writer, i32 value) noexcept nogil
cdef extern void emit_string(ClassWriter* writer, const char* text) noexcept nogil
# For new, anewarray, checkcast, instanceof and ldc_w.
cdef extern void emit_class(ClassWriter* writer, int bytecode, const char* name) noexcept nogil
# Gives the slot after the one, or the two, that it loads.
cdef extern u32 emit_load(ClassWriter* writer, char type, u32 slot) noexcept nogil
cdef extern void emit_return(ClassWriter* writer, char type) noexcept nogil
# A field access or a call; `tag` is that of its constant.
cdef extern void emit_member(
    ClassWriter* writer, int bytecode, int tag, const char* owner, const char* name,
    const char* descriptor,
) noexcept nogil
# A call of a method of a class.
cdef extern void emit_call(
    ClassWriter* writer, int bytecode, const char* owner, const char* name, const char* descriptor
) noexcept nogil
cdef extern void emit_concatenation(
    ClassWriter* writer, const char* recipe, const char* descriptor
) noexcept nogil
# A forward branch. Pass what it gives to bind_branch, where it is to land.
cdef extern u32 emit_branch(ClassWriter* writer, int bytecode) noexcept nogil
cdef extern void bind_branch(ClassWriter* writer, u32 branch) noexcept nogil
# Returns an int; the second does so unless the branch is taken, which goes on after it.
cdef extern void emit_answer(ClassWriter* writer, i32 answer) noexcept nogil
cdef extern void emit_answer_unless(ClassWriter* writer, int bytecode, i32 answer) noexcept nogil
# A tableswitch from 0 to `last`. Likewise for bind_case, in which -1 is the default.
cdef extern u32 emit_switch(ClassWriter* writer, u32 last) noexcept nogil
cdef extern void bind_case(ClassWriter* writer, u32 start, i32 value) noexcept nogil
# How many local variables a method descriptor's parameters fill.
cdef extern u32 slots_of_parameters(const char* descriptor) noexcept nogil
