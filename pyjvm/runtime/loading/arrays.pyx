"""Array classes (JVMS 5.3.3). Each lives and dies with its element type.

The supertypes of T[] are Object, Cloneable, Serializable, and S[] for each supertype S of T.
"""

from libc.stdlib cimport free
from libc.string cimport strlen, strspn

from pyjvm.classfile.format cimport ACC_ABSTRACT, ACC_FINAL, ACC_PUBLIC
from pyjvm.heap.layout cimport (
    SHAPE_PRIMITIVE_ARRAY, SHAPE_REFERENCE_ARRAY, SHAPE_SLOW, Object, expand,
)
from pyjvm.runtime.classes cimport keep_alive
from pyjvm.runtime.exceptions cimport has_stack_room, throw_new
from pyjvm.runtime.loading.hierarchy cimport set_secondaries
from pyjvm.runtime.loading.layout cimport size_shift
from pyjvm.runtime.loading.state cimport MOST_DIMENSIONS, list_class, new_class, registry_of
from pyjvm.runtime.messages cimport format_message
from pyjvm.runtime.mirrors cimport create_mirror
from pyjvm.runtime.model cimport CLASS_INITIALIZED, DISPLAY_DEPTH, VM, Class, Thread
from pyjvm.system.atomics cimport compare_and_set_pointer, load_pointer
from pyjvm.system.containers cimport Vector, vector_append
from pyjvm.system.memory cimport arena_copy_text
from pyjvm.system.types cimport u32


cdef bint make_super_array(Thread* thread, Class* component, u32 id) noexcept nogil:
    return id == component.id or array_class_of(thread, <Class*>expand(id)) != NULL


cdef bint make_super_arrays(Thread* thread, Class* component) noexcept nogil:
    """Makes the arrays of the component's supertypes, the remotest first to recurse less."""
    cdef int count = 0, i
    for i in range(DISPLAY_DEPTH):
        if component.display[i] and not make_super_array(thread, component, component.display[i]):
            return False
    while component.secondaries[count]:
        count += 1
    for i in reversed(range(count)):
        if not make_super_array(thread, component, component.secondaries[i]):
            return False
    return True


cdef Class* array_above(Class* cls, u32 id) noexcept nogil:
    """The array of a supertype of the component of `cls`, which may be `cls` itself."""
    return cls if id == cls.component.id else (<Class*>expand(id)).array_class


cdef void fill_subtype_tables(Class* cls) noexcept nogil:
    cdef Class* component = cls.component
    cdef Vector secondaries = Vector(NULL, 0, 0)
    cdef const u32* next = component.secondaries
    cdef int i
    cls.depth = min(component.depth + 1, <u32>DISPLAY_DEPTH)
    cls.display[0] = cls.superclass.id
    for i in range(DISPLAY_DEPTH - 1):
        if component.display[i]:
            cls.display[i + 1] = array_above(cls, component.display[i]).id
    if component.display[DISPLAY_DEPTH - 1]:
        vector_append(&secondaries, array_above(cls, component.display[DISPLAY_DEPTH - 1]))
    while next[0]:
        vector_append(&secondaries, array_above(cls, next[0]))
        next += 1
    for i in range(cls.interface_count):
        vector_append(&secondaries, cls.interfaces[i])
    set_secondaries(cls, &secondaries)


cdef const char* array_name(VM* vm, Class* component) noexcept nogil:
    cdef char* name
    if component.primitive:
        name = format_message(vm, "[%c", component.primitive)
    elif component.component:
        name = format_message(vm, "[%s", component.name)
    else:
        name = format_message(vm, "[L%s;", component.name)
    cdef const char* kept = arena_copy_text(&component.loader.arena, name, strlen(name))
    free(name)
    return kept


cdef Class* new_array_class(VM* vm, Class* component) noexcept nogil:
    cdef Class* cls = new_class(component.loader)
    cls.name = array_name(vm, component)
    cls.component = component
    cls.package = component.package
    cls.access = component.access & ACC_PUBLIC | ACC_FINAL | ACC_ABSTRACT
    cls.state = CLASS_INITIALIZED
    cls.superclass = vm.known.object_class
    cls.interfaces = registry_of(vm).array_interfaces
    cls.interface_count = sizeof(registry_of(vm).array_interfaces) // sizeof(cls)
    cls.shape.kind = SHAPE_PRIMITIVE_ARRAY if component.primitive else SHAPE_REFERENCE_ARRAY
    cls.shape.element_shift = size_shift(component.primitive if component.primitive else c'L')
    cls.shape.fast_size = SHAPE_SLOW
    fill_subtype_tables(cls)
    return cls


cdef Class* array_class_slow(Thread* thread, Class* component) noexcept nogil:
    if component.primitive == c'V' or strspn(component.name, "[") >= MOST_DIMENSIONS:
        throw_new(thread, "java/lang/IllegalArgumentException", NULL)
        return NULL
    if not (has_stack_room(thread) and make_super_arrays(thread, component)):
        return NULL
    cdef Class* cls = new_array_class(thread.vm, component)
    cdef Object* mirror
    if registry_of(thread.vm).mirror.name:
        mirror = create_mirror(thread, cls, NULL, NULL)
        if mirror == NULL or not keep_alive(thread, component, mirror):
            return NULL
    if compare_and_set_pointer(&component.array_class, NULL, cls):
        list_class(cls)
    return component.array_class


cdef public Class* array_class_of(Thread* thread, Class* component) noexcept nogil:
    cdef Class* cls = <Class*>load_pointer(&component.array_class)
    return cls if cls else array_class_slow(thread, component)
