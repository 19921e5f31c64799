"""Looking up fields and methods by name and descriptor (JVMS 5.4.3.2 to 5.4.3.4)."""

from libc.string cimport strcmp, strlen

from pyjvm.classfile.format cimport ACC_ABSTRACT
from pyjvm.heap.layout cimport expand, field_address, load_reference
from pyjvm.runtime.loading.hierarchy cimport is_interface
from pyjvm.runtime.loading.state cimport (
    RECENT_FIELDS, ClassLinkage, MethodSlot, key_tag, linkage_of,
)
from pyjvm.runtime.model cimport class_of, is_subtype, static_base, store_reference
from pyjvm.system.atomics cimport load_pointer, store_pointer
from pyjvm.system.containers cimport text_hash, vector_append, vector_release, vector_remove
from pyjvm.system.memory cimport arena_allocate, fatal

cdef enum:
    WAYS = 4  # the places among a class's recent fields that a name may have


cdef public Wanted wanted_by(const char* name, const char* descriptor) noexcept nogil:
    if descriptor == NULL:
        return Wanted(name, NULL, 0)
    cdef u32 key = member_key(
        text_hash(name, strlen(name)), text_hash(descriptor, strlen(descriptor)))
    return Wanted(name, descriptor, key)


cdef inline bint is_same_text(const char* first, const char* second) noexcept nogil:
    """A class that refers to its own member uses the same constant."""
    return first == second or strcmp(first, second) == 0


cdef inline bint matches(
    const Wanted* wanted, u32 key, const char* name, const char* descriptor
) noexcept nogil:
    if wanted.descriptor == NULL:
        return name[0] == wanted.name[0] and strcmp(name, wanted.name) == 0
    return (key == wanted.key and is_same_text(name, wanted.name)
            and is_same_text(descriptor, wanted.descriptor))


# ---- Methods

cdef Method* method_by_name(Class* cls, const Wanted* wanted) noexcept nogil:
    cdef int i
    for i in range(cls.method_count):
        if matches(wanted, 0, cls.methods[i].name, NULL):
            return &cls.methods[i]
    return NULL


cdef Method* method_in(Class* cls, const Wanted* wanted) noexcept nogil:
    if wanted.descriptor == NULL or cls.method_count == 0:
        return method_by_name(cls, wanted)
    cdef ClassLinkage* linkage = linkage_of(cls)
    cdef u32 i = wanted.key
    cdef MethodSlot slot = linkage.method_index[i & linkage.method_mask]
    cdef Method* method
    while slot.number:
        method = &cls.methods[slot.number - 1]
        if slot.key_tag == key_tag(wanted.key):
            if matches(wanted, method.key, method.name, method.descriptor):
                return method
        i += 1
        slot = linkage.method_index[i & linkage.method_mask]
    return NULL


cdef public Method* declared_method(
    Class* cls, const char* name, const char* descriptor
) noexcept nogil:
    cdef Wanted wanted = wanted_by(name, descriptor)
    return method_in(cls, &wanted)


cdef public Method* matching_method(Class* cls, const Method* like) noexcept nogil:
    cdef Wanted wanted = Wanted(like.name, like.descriptor, like.key)
    return method_in(cls, &wanted)


cdef void add_if_most_specific(Vector* found, Method* method) noexcept nogil:
    cdef Method* other
    cdef int i
    for i in reversed(range(<int>found.count)):
        other = <Method*>found.items[i]
        if is_subtype(other.owner, method.owner):
            return
        if is_subtype(method.owner, other.owner):
            vector_remove(found, other)
    vector_append(found, method)


cdef void collect_most_specific(Class* cls, const Wanted* wanted, Vector* found) noexcept nogil:
    cdef const u32* next = cls.secondaries
    cdef Class* parent
    cdef Method* method
    while next[0]:
        parent = <Class*>expand(next[0])
        method = method_in(parent, wanted) if is_interface(parent) else NULL
        if method and is_overridable(method):
            add_if_most_specific(found, method)
        next += 1


cdef public void maximally_specific(Class* cls, const Method* like, Vector* found) noexcept nogil:
    cdef Wanted wanted = Wanted(like.name, like.descriptor, like.key)
    collect_most_specific(cls, &wanted, found)


cdef Method* superinterface_method(Class* cls, const Wanted* wanted) noexcept nogil:
    """A maximally specific one, and not an abstract one if there is a choice."""
    cdef Vector found = Vector(NULL, 0, 0)
    cdef Method* chosen = NULL
    cdef u32 i
    collect_most_specific(cls, wanted, &found)
    for i in range(found.count):
        if chosen == NULL or chosen.access & ACC_ABSTRACT:
            chosen = <Method*>found.items[i]
    vector_release(&found)
    return chosen


cdef public Method* find_wanted_method(Class* cls, const Wanted* wanted) noexcept nogil:
    cdef Class* ancestor = cls
    cdef Method* method
    while ancestor:
        method = method_in(ancestor, wanted)
        if method and (ancestor == cls or not is_interface(cls)
                       or method.access & (ACC_PUBLIC | ACC_STATIC) == ACC_PUBLIC):
            return method
        ancestor = ancestor.superclass
    return superinterface_method(cls, wanted)


# ---- Fields

cdef Field* field_in(Class* cls, const Wanted* wanted) noexcept nogil:
    cdef Field* field
    cdef int i
    for i in range(cls.field_count):
        field = &cls.fields[i]
        if matches(wanted, field.key, field.name, field.descriptor):
            return field
    return NULL


cdef Field* superinterface_field(Class* cls, const Wanted* wanted) noexcept nogil:
    cdef const u32* next
    cdef Field* field
    cdef int i
    for i in range(cls.interface_count):
        next = cls.interfaces[i].secondaries
        while next[0]:
            field = field_in(<Class*>expand(next[0]), wanted)
            if field:
                return field
            next += 1
    return NULL


cdef public Field* find_wanted_field(Class* cls, const Wanted* wanted) noexcept nogil:
    cdef Field* field = NULL
    while cls and field == NULL:
        field = field_in(cls, wanted)
        if field == NULL:
            field = superinterface_field(cls, wanted)
        cls = cls.superclass
    return field


cdef Field* required(Field* field, Class* cls, const char* name) noexcept nogil:
    if field == NULL:
        fatal("the class library's %s has no field %s", cls.name, name)
    return field


cdef Field* topmost_field(Class* cls, const char* name) noexcept nogil:
    cdef Wanted wanted = wanted_by(name, NULL)
    cdef Class* ancestor = cls
    cdef Field* topmost = NULL
    cdef Field* field
    while ancestor:
        field = field_in(ancestor, &wanted)
        if field:
            topmost = field
        ancestor = ancestor.superclass
    return required(topmost, cls, name)


cdef u32 topmost_offset(Object* obj, const char* name) noexcept nogil:
    """Names are literals, so their addresses serve as hashes."""
    cdef Class* cls = class_of(obj)
    cdef Field** recent = <Field**>load_pointer(&linkage_of(cls).recent_fields)
    if recent == NULL:
        recent = <Field**>arena_allocate(&cls.loader.arena, (RECENT_FIELDS + WAYS) * sizeof(Field*))
        store_pointer(&linkage_of(cls).recent_fields, recent)
    recent += <size_t>name % RECENT_FIELDS
    cdef Field* field
    cdef int way
    for way in range(WAYS):
        field = <Field*>load_pointer(recent + way)
        if field == NULL:
            break
        if strcmp(field.name, name) == 0:
            return field.offset
    field = topmost_field(cls, name)
    store_pointer(recent + way, field)
    return field.offset


cdef public u32 offset_of(Class* cls, const char* name) noexcept nogil:
    return required(find_field(cls, name, NULL), cls, name).offset


cdef public void* static_named(Class* cls, const char* name) noexcept nogil:
    cdef Field* field = required(find_field(cls, name, NULL), cls, name)
    return field_address(static_base(field), field.offset)


cdef public void* field_named(Object* obj, const char* name) noexcept nogil:
    return field_address(obj, topmost_offset(obj, name))


cdef public Object* get_reference(Object* obj, const char* name) noexcept nogil:
    return load_reference(obj, topmost_offset(obj, name))


cdef public void set_reference(
    Thread* thread, Object* obj, const char* name, Object* value
) noexcept nogil:
    store_reference(thread, obj, topmost_offset(obj, name), value)
