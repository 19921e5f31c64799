"""Initialising classes and interfaces (JVMS 5.5).

One lock and one event stand for the initialisation locks of all classes.
"""

from libc.stdlib cimport free
from libc.string cimport memcpy

from pyjvm.classfile.format cimport ACC_STATIC, ClassFile, constant_at, number_bits
from pyjvm.heap.layout cimport Object, field_address
from pyjvm.runtime.backtraces cimport copy_backtrace
from pyjvm.runtime.calls cimport call_method
from pyjvm.runtime.classes cimport keep_alive
from pyjvm.runtime.continuations cimport pin_continuation, unpin_continuation
from pyjvm.runtime.exceptions cimport (
    has_stack_room, is_pending, take_pending, throw_caused, throw_new,
)
from pyjvm.runtime.hosting cimport BLOCKED, await_event
from pyjvm.runtime.loading.hierarchy cimport is_interface
from pyjvm.runtime.loading.layout cimport size_shift
from pyjvm.runtime.loading.state cimport Registry, linkage_of, registry_of
from pyjvm.runtime.members cimport declared_method, get_reference
from pyjvm.runtime.model cimport (
    CLASS_FAILED, CLASS_INITIALIZED, CLASS_INITIALIZING, CLASS_LINKED, Field, Method,
    class_of, static_base, store_reference,
)
from pyjvm.runtime.resolution cimport resolve_string
from pyjvm.runtime.strings cimport string_text
from pyjvm.runtime.unwinding cimport has_thrown_to_unwind
from pyjvm.system.atomics cimport load_acquire, store_release
from pyjvm.system.events cimport NO_DEADLINE, event_signal, event_ticket
from pyjvm.system.locks cimport lock_acquire, lock_release
from pyjvm.system.types cimport u8, u32, u64


cdef void await_initializer(Thread* thread, Class* cls) noexcept nogil:
    cdef Registry* registry = registry_of(thread.vm)
    cdef u32 ticket = event_ticket(&registry.initialized)
    while load_acquire(&cls.state) == CLASS_INITIALIZING and not thread.pending:
        await_event(thread, &registry.initialized, ticket, NO_DEADLINE, BLOCKED)
        ticket = event_ticket(&registry.initialized)


cdef bint claim(Thread* thread, Class* cls) noexcept nogil:
    cdef Registry* registry = registry_of(thread.vm)
    lock_acquire(&registry.lock)
    cdef bint is_first = cls.state == CLASS_LINKED
    if is_first:
        cls.state = CLASS_INITIALIZING
        cls.initializer = thread
    lock_release(&registry.lock)
    return is_first


cdef void finish(VM* vm, Class* cls, u8 state) noexcept nogil:
    cdef Registry* registry = registry_of(vm)
    lock_acquire(&registry.lock)
    store_release(&cls.state, state)
    cls.initializer = NULL
    lock_release(&registry.lock)
    event_signal(&registry.initialized)


cdef public void abandon_initialization(VM* vm, Class* cls) noexcept nogil:
    finish(vm, cls, CLASS_LINKED)


cdef void set_constant_value(Thread* thread, Field* field) noexcept nogil:
    if field.type == c'L':
        store_reference(
            thread, static_base(field), field.offset,
            resolve_string(thread, field.owner, field.info.constant_value))
        return
    cdef const ClassFile* file = field.owner.file
    cdef u64 bits = number_bits(file, constant_at(file, field.info.constant_value))
    if field.type == c'Z':
        bits &= 1
    # The low bytes come first on every processor that the VM runs on.
    memcpy(field_address(static_base(field), field.offset), &bits, 1 << size_shift(field.type))


cdef bint set_constant_values(Thread* thread, Class* cls) noexcept nogil:
    cdef int i
    for i in range(cls.field_count):
        if cls.fields[i].access & ACC_STATIC and cls.fields[i].info.constant_value:
            set_constant_value(thread, &cls.fields[i])
            if thread.pending:
                return False
    return True


cdef bint initialize_superinterfaces(Thread* thread, Class* cls) noexcept nogil:
    """Those that declare default methods, each after its own superinterfaces."""
    if not linkage_of(cls).inherits_defaults or linkage_of(cls).superinterfaces_ready:
        return True
    if not has_stack_room(thread):
        return False
    cdef Class* parent
    cdef int i
    cdef bint ready = True
    for i in range(cls.interface_count):
        parent = cls.interfaces[i]
        if not initialize_superinterfaces(thread, parent):
            return False
        if linkage_of(parent).inherits_defaults:
            ready &= linkage_of(parent).superinterfaces_ready
        if linkage_of(parent).declares_defaults:
            if not initialize_class(thread, parent):
                return False
            ready &= parent.state == CLASS_INITIALIZED
    linkage_of(cls).superinterfaces_ready = ready
    return True


cdef bint initialize_supertypes(Thread* thread, Class* cls) noexcept nogil:
    if is_interface(cls) or cls.superclass == NULL:
        return True
    return initialize_class(thread, cls.superclass) and initialize_superinterfaces(thread, cls)


cdef char* field_text(VM* vm, Object* obj, const char* name) noexcept nogil:
    cdef Object* string = get_reference(obj, name) if obj else NULL
    return string_text(vm, string) if string else NULL


cdef void remember_error(Thread* thread, Class* cls, Object* exception) noexcept nogil:
    """Keeps an account of the exception, and not the objects that it may refer to."""
    cdef char* message = field_text(thread.vm, exception, "detailMessage")
    cdef char* thread_name = field_text(thread.vm, thread.object, "name")
    cdef const char* nothing = ""
    throw_new(
        thread, "java/lang/ExceptionInInitializerError", 'Exception %N%s%s [in thread "%s"]',
        class_of(exception).name, <const char*>": " if message else nothing,
        <const char*>message if message else nothing,
        <const char*>thread_name if thread_name else nothing)
    free(message)
    free(thread_name)
    if not is_pending(thread, "java/lang/ExceptionInInitializerError"):
        return
    cdef Object* error = take_pending(thread)
    copy_backtrace(thread, error, exception)
    if keep_alive(thread, cls, error):
        linkage_of(cls).initialization_error = error


cdef void fail(Thread* thread, Class* cls) noexcept nogil:
    cdef Object* exception = thread.pending
    if not has_thrown_to_unwind(thread):
        remember_error(thread, cls, exception)
    if has_thrown_to_unwind(thread):
        abandon_initialization(thread.vm, cls)
        return
    thread.pending = exception
    finish(thread.vm, cls, CLASS_FAILED)
    if not is_pending(thread, "java/lang/Error"):
        throw_caused(thread, "java/lang/ExceptionInInitializerError", NULL)


cdef void run_initialization(Thread* thread, Class* cls) noexcept nogil:
    cdef Method* initializer = declared_method(cls, "<clinit>", "()V")
    if set_constant_values(thread, cls) and initialize_supertypes(thread, cls):
        if initializer and initializer.access & ACC_STATIC:
            call_method(thread, initializer, NULL)
    if thread.pending:
        fail(thread, cls)
    else:
        finish(thread.vm, cls, CLASS_INITIALIZED)


cdef public bint initialize_class(Thread* thread, Class* cls) noexcept nogil:
    if load_acquire(&cls.state) == CLASS_INITIALIZED or cls.initializer == thread:
        return True
    if not (has_stack_room(thread) and link_class(thread, cls)):
        return False
    if claim(thread, cls):
        # Virtual threads that wait for this one keep their carriers, so it must keep its own.
        pin_continuation(thread)
        run_initialization(thread, cls)
        unpin_continuation(thread)
        return thread.pending == NULL
    # Linking may have run a class loader that began to initialise this very class.
    if cls.initializer != thread:
        await_initializer(thread, cls)
    if cls.state == CLASS_LINKED and not thread.pending:
        return initialize_class(thread, cls)
    if cls.state == CLASS_FAILED and not thread.pending:
        thread.pending = linkage_of(cls).initialization_error
        throw_caused(
            thread, "java/lang/NoClassDefFoundError", "Could not initialize class %N", cls.name)
    return thread.pending == NULL
