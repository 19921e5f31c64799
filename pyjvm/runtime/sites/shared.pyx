"""The list of shared methods, which is vm.handles and is read without a lock."""

from bytecodes cimport BC_INVOKESTATIC, BC_INVOKEVIRTUAL
from libc.stdlib cimport free
from libc.string cimport strcmp, strlen

from pyjvm.classfile.format cimport ACC_STATIC, skip_type, type_code
from pyjvm.runtime.initialization cimport initialize_class
from pyjvm.runtime.messages cimport format_message
from pyjvm.runtime.model cimport Class
from pyjvm.runtime.sites.writer cimport (
    ClassWriter,
    add_method,
    emit_call,
    emit_load,
    emit_return,
    finish_class,
    start_class,
)
from pyjvm.system.atomics cimport compare_and_set_pointer, load_pointer
from pyjvm.system.containers cimport text_hash
from pyjvm.system.memory cimport arena_allocate
from pyjvm.system.types cimport u32

cdef struct Shared:
    Shared* next
    Method* method
    u32 hash  # of its descriptor


cdef public Method* find_shared_method(
    VM* vm, const char* name, const char* descriptor
) noexcept nogil:
    cdef u32 hash = text_hash(descriptor, strlen(descriptor))
    cdef Shared* shared = <Shared*>load_pointer(&vm.handles)
    while shared:
        if shared.hash == hash and strcmp(shared.method.descriptor, descriptor) == 0:
            if strcmp(shared.method.name, name) == 0:
                return shared.method
        shared = shared.next
    return NULL


cdef public void share_method(VM* vm, Method* method) noexcept nogil:
    cdef Shared* shared = <Shared*>arena_allocate(&vm.boot_loader.arena, sizeof(Shared))
    shared.method = method
    shared.hash = text_hash(method.descriptor, strlen(method.descriptor))
    while not compare_and_set_pointer(&vm.handles, shared.next, shared):
        shared.next = <Shared*>load_pointer(&vm.handles)


cdef Method* define_adapter(
    Thread* thread, Method* invoker, const char* descriptor, const char* own_descriptor
) noexcept nogil:
    cdef int bytecode = BC_INVOKESTATIC if invoker.access & ACC_STATIC else BC_INVOKEVIRTUAL
    cdef const char* type = own_descriptor + 1
    cdef u32 slot = 0
    cdef ClassWriter writer
    start_class(&writer, invoker.owner, "$$Adapter")
    while type[0] != c')':
        slot = emit_load(&writer, type_code(type), slot)
        type = skip_type(type)
    emit_call(&writer, bytecode, invoker.owner.name, invoker.name, descriptor)
    emit_return(&writer, type_code(type + 1))
    add_method(&writer, ACC_STATIC, invoker.name, own_descriptor, max(slot, 2))
    cdef Class* cls = finish_class(thread, &writer)
    if cls == NULL or not initialize_class(thread, cls):
        return NULL
    share_method(thread.vm, &cls.methods[0])
    return &cls.methods[0]


cdef public Method* invoker_adapter(
    Thread* thread, Method* invoker, const char* descriptor
) noexcept nogil:
    cdef const char* receiver = "Ljava/lang/invoke/MethodHandle;"
    if invoker.access & ACC_STATIC:
        receiver = ""
    cdef char* own_descriptor = format_message(thread.vm, "(%s%s", receiver, descriptor + 1)
    cdef Method* adapter = find_shared_method(thread.vm, invoker.name, own_descriptor)
    if adapter == NULL:
        adapter = define_adapter(thread, invoker, descriptor, own_descriptor)
    free(own_descriptor)
    return adapter
