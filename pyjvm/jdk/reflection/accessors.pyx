"""A call that does not fit its method gets the handle at once, so the error is the JDK's own."""

from libc.stdio cimport snprintf

from pyjvm.classfile.format cimport ACC_PRIVATE, ACC_STATIC
from pyjvm.heap.layout cimport array_length, field_address, load_element, load_reference
from pyjvm.jdk.reflection.objects cimport allocate_instance, reflected_method
from pyjvm.runtime.boxing cimport box_class_name, fit_value
from pyjvm.runtime.calls cimport call_method, call_static, construct, dispatch
from pyjvm.runtime.classes cimport boot_class
from pyjvm.runtime.members cimport declared_method, get_reference, set_reference
from pyjvm.runtime.model cimport (
    HIDDEN_REFERENCE, HIDDEN_WORD, VM, Class, class_of, mirrored_class, store_reference,
)
from pyjvm.system.atomics cimport fetch_add, load_pointer, release_fence, store_pointer
from pyjvm.system.memory cimport arena_allocate
from pyjvm.system.types cimport i32

cdef enum:
    HOT_CALLS = 10_000  # a program's first handle costs as much as some 100,000 calls from here
    MAX_ARGUMENTS = 256
    LONGEST_DESCRIPTOR = 64  # of a valueOf method
    LETTERS = 26


cdef inline bint is_constructor(const Method* method) noexcept nogil:
    return method.name[0] == c'<'


cdef public bint has_become_hot(Object* accessor) noexcept nogil:
    return fetch_add(<u64*>field_address(accessor, HIDDEN_WORD), 1) >= HOT_CALLS


cdef Object* new_eager_accessor(
    Thread* thread, Object* executable, bint is_caller_sensitive
) noexcept nogil:
    if is_constructor(reflected_method(executable)):
        return call_static(thread, FACTORY, "newConstructorAccessor", NULL, executable).p
    return call_static(
        thread, FACTORY, "newMethodAccessor", NULL, executable, <int>is_caller_sensitive).p


cdef Object* new_accessor_without_handle(Thread* thread, Object* executable) noexcept nogil:
    cdef Method* method = reflected_method(executable)
    cdef Object* accessor = NULL
    call_static(thread, FACTORY, "ensureClassInitialized", NULL, method.owner.shape.mirror)
    if thread.pending:
        return NULL
    if is_constructor(method):
        accessor = construct(
            thread, "jdk/internal/reflect/DirectConstructorHandleAccessor", NULL, executable, NULL)
    else:
        accessor = construct(
            thread, "jdk/internal/reflect/DirectMethodHandleAccessor", NULL, executable, NULL, 0)
    if accessor:
        store_reference(thread, accessor, HIDDEN_REFERENCE, executable)
    return accessor


cdef public u64 new_lazy_accessor(Thread* thread, Value* arguments, Method* detour) noexcept nogil:
    cdef Object* executable = arguments[0].p
    cdef bint is_caller_sensitive = detour.argument_count > 1 and arguments[1].i
    if is_caller_sensitive or call_static(thread, FACTORY, "useNativeAccessor", NULL, executable).i:
        return <u64>new_eager_accessor(thread, executable, is_caller_sensitive)
    return 0 if thread.pending else <u64>new_accessor_without_handle(thread, executable)


cdef Method* replaced_method(Object* accessor, const Method* reflected) noexcept nogil:
    cdef const char* descriptor = (
        "([Ljava/lang/Object;)Ljava/lang/Object;" if is_constructor(reflected)
        else "(Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;")
    return declared_method(class_of(accessor), "invokeImpl", descriptor)


cdef u64 invoke_with_handle(Thread* thread, Value* arguments, Object* executable) noexcept nogil:
    cdef Object* accessor = arguments[0].p
    cdef Object* eager = new_eager_accessor(thread, executable, False)
    if thread.pending:
        return 0
    release_fence()
    set_reference(thread, accessor, "target", get_reference(eager, "target"))
    cdef Method* replaced = replaced_method(accessor, reflected_method(executable))
    return call_method(thread, replaced, arguments).bits


cdef Method* box_maker(Thread* thread, char type) noexcept nogil:
    """VM.reflection has the valueOf methods that have been needed, by the letter of their type."""
    cdef char descriptor[LONGEST_DESCRIPTOR]
    cdef VM* vm = thread.vm
    if load_pointer(&vm.reflection) == NULL:
        store_pointer(
            &vm.reflection, arena_allocate(&vm.boot_loader.arena, LETTERS * sizeof(Method*)))
    cdef Method** maker = <Method**>vm.reflection + (type - c'A')
    cdef Class* box = NULL if load_pointer(maker) else boot_class(thread, box_class_name(type))
    if box:
        snprintf(descriptor, sizeof(descriptor), "(%c)L%s;", type, box.name)
        store_pointer(maker, declared_method(box, "valueOf", descriptor))
    return maker[0]


cdef public Object* canonical_box(Thread* thread, char type, Value value) noexcept nogil:
    if type == c'L' or type == c'V':
        return value.p if type == c'L' else NULL
    cdef Method* maker = box_maker(thread, type)
    return NULL if thread.pending else call_method(thread, maker, &value).p


cdef Object* invoke_directly(Thread* thread, Method* method, Value* values) noexcept nogil:
    """The first value is the receiver, whether or not the method has one."""
    if is_constructor(method):
        values[0].p = allocate_instance(thread, method.owner)
        if values[0].p:
            call_method(thread, method, values)
        return values[0].p
    if not method.access & (ACC_STATIC | ACC_PRIVATE):
        method = dispatch(thread, method, class_of(values[0].p))
    if method == NULL:
        return NULL
    cdef Value result = call_method(thread, method, values + (method.access & ACC_STATIC != 0))
    return NULL if thread.pending else canonical_box(thread, method.result, result)


cdef bint fit_arguments(Object* executable, Object* given, Value* values) noexcept nogil:
    cdef Object* types = get_reference(executable, "parameterTypes")
    cdef Class* type
    cdef i32 i
    for i in range(array_length(types)):
        type = mirrored_class(load_element(types, i))
        if not fit_value(type, load_element(given, i), &values[i]):
            return False
    return True


cdef public u64 invoke_without_handle(
    Thread* thread, Value* arguments, Method* detour
) noexcept nogil:
    cdef Value[MAX_ARGUMENTS] values
    cdef Object* accessor = arguments[0].p
    cdef Object* executable = load_reference(accessor, HIDDEN_REFERENCE)
    cdef Object* given = arguments[detour.argument_count - 1].p
    if has_become_hot(accessor) or not fit_arguments(executable, given, &values[1]):
        return invoke_with_handle(thread, arguments, executable)
    values[0] = arguments[1]
    cdef Method* method = reflected_method(executable)
    thread.anchor.native = replaced_method(accessor, method)  # what stack walks are to see
    return <u64>invoke_directly(thread, method, values)
