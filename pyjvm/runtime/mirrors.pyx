"""Mirrors, and the lists through which they and class loaders keep objects alive.

A list hangs off its holder's hidden reference, and each link is an Object[] {object, next}. What
must stay for good is in the list of Object's mirror.
"""

from libc.stdlib cimport free
from libc.string cimport strcmp

from pyjvm.classfile.format cimport (
    ACC_ABSTRACT, ACC_FINAL, ACC_PRIVATE, ACC_PROTECTED, ACC_PUBLIC, ACC_STATIC,
    ClassFile, class_name_at, file_at, read_u16,
)
from pyjvm.heap.layout cimport (
    ARRAY_DATA, compress, expand, field_address, load_reference, mark_card,
)
from pyjvm.runtime.allocation cimport new_array, new_instance
from pyjvm.runtime.loading.state cimport MirrorOffsets, is_boot, registry_of
from pyjvm.runtime.members cimport get_reference
from pyjvm.runtime.messages cimport format_message
from pyjvm.runtime.model cimport (
    HIDDEN_REFERENCE, Field, set_hidden_word, store_element, store_reference,
)
from pyjvm.runtime.modules cimport Module, module_of
from pyjvm.runtime.strings cimport intern_text
from pyjvm.system.atomics cimport compare_and_set, load_acquire
from pyjvm.system.types cimport u8, u16, u32

cdef enum:
    LONG_ARRAY = 11  # as the operand of newarray
    INNER_CLASS_SIZE = 8  # of an entry of InnerClasses, which ends with the flags
    CLASS_MODIFIERS = 0x761F  # the flags of JVMS table 4.7.6-A


cdef public bint keep_with(Thread* thread, Object* holder, Object* obj) noexcept nogil:
    cdef Object* link = new_array(thread, thread.vm.known.object_array, 2)
    if link == NULL:
        return False
    if holder == NULL:
        holder = thread.vm.known.object_class.shape.mirror
    cdef u32* head = <u32*>field_address(holder, HIDDEN_REFERENCE)
    cdef u32 first
    store_element(thread, link, 0, obj)
    while True:
        first = load_acquire(head)
        store_element(thread, link, 1, <Object*>expand(first))
        if compare_and_set(head, first, compress(link)):
            mark_card(&thread.mutator, head)
            return True


cdef public bint keep_alive(Thread* thread, Class* cls, Object* obj) noexcept nogil:
    return obj == NULL or keep_with(thread, cls.shape.mirror, obj)


cdef u16 declared_access(const ClassFile* file) noexcept nogil:
    """The flags that the source had, which for a nested class are in InnerClasses."""
    cdef const u8* entry = file_at(file, file.inner_classes.offset)
    cdef const char* name = class_name_at(file, file.this_class)
    cdef int count = read_u16(entry) if file.inner_classes.offset else 0, _
    entry += 2
    for _ in range(count):
        if read_u16(entry) and strcmp(class_name_at(file, read_u16(entry)), name) == 0:
            return read_u16(entry + INNER_CLASS_SIZE - 2)
        entry += INNER_CLASS_SIZE
    return file.access


cdef u16 modifiers_of(Class* cls) noexcept nogil:
    if cls.primitive:
        return cls.access
    if cls.component:
        return (modifiers_of(cls.component) & (ACC_PUBLIC | ACC_PROTECTED | ACC_PRIVATE)
                | ACC_FINAL | ACC_ABSTRACT)
    return declared_access(cls.file) & CLASS_MODIFIERS


cdef Object* new_statics(
    Thread* thread, Object* mirror, Class* array_class, u32 last_offset
) noexcept nogil:
    if last_offset == 0 or thread.pending:
        return NULL
    cdef u32 length = ((last_offset - ARRAY_DATA) >> array_class.shape.element_shift) + 1
    cdef Object* array = new_array(thread, array_class, length)
    return array if array and keep_with(thread, mirror, array) else NULL


cdef bint make_statics(Thread* thread, Class* cls, Object* mirror) noexcept nogil:
    cdef u32 last_reference = 0, last_primitive = 0
    cdef Field* field
    cdef int i
    for i in range(cls.field_count):
        field = &cls.fields[i]
        if field.access & ACC_STATIC and field.type == c'L':
            last_reference = max(last_reference, field.offset)
        elif field.access & ACC_STATIC:
            last_primitive = max(last_primitive, field.offset)
    cls.static_references = new_statics(
        thread, mirror, thread.vm.known.object_array, last_reference)
    cls.static_primitives = new_statics(
        thread, mirror, thread.vm.known.primitive_arrays[<int>LONG_ARRAY], last_primitive)
    return thread.pending == NULL


cdef public void set_mirror_module(Thread* thread, Class* cls) noexcept nogil:
    cdef Module* module = module_of(cls)
    if module.object == NULL and not is_boot(module.loader):
        module.object = get_reference(module.loader.object, "unnamedModule")
    store_reference(thread, cls.shape.mirror, registry_of(thread.vm).mirror.module, module.object)


cdef public Object* create_mirror(
    Thread* thread, Class* cls, Object* protection_domain, Object* class_data
) noexcept nogil:
    cdef MirrorOffsets* offsets = &registry_of(thread.vm).mirror
    cdef Object* mirror = new_instance(thread, thread.vm.known.class_class)
    if mirror == NULL:
        return NULL
    set_hidden_word(mirror, cls)
    cls.shape.mirror = mirror
    if cls.component:
        store_reference(thread, mirror, offsets.component_type, cls.component.shape.mirror)
        protection_domain = load_reference(cls.component.shape.mirror, offsets.protection_domain)
    store_reference(thread, mirror, offsets.class_loader, cls.loader.object)
    store_reference(thread, mirror, offsets.protection_domain, protection_domain)
    store_reference(thread, mirror, offsets.class_data, class_data)
    (<u16*>field_address(mirror, offsets.modifiers))[0] = modifiers_of(cls)
    (<u8*>field_address(mirror, offsets.primitive))[0] = cls.primitive != 0
    set_mirror_module(thread, cls)
    return mirror if make_statics(thread, cls, mirror) else NULL


cdef public Object* binary_name_of(Thread* thread, Class* cls) noexcept nogil:
    cdef u32 offset = registry_of(thread.vm).mirror.name
    cdef Object* name = load_reference(cls.shape.mirror, offset)
    cdef char* text
    if name == NULL:
        text = format_message(thread.vm, "%N", cls.name)
        name = intern_text(thread, text)
        free(text)
        store_reference(thread, cls.shape.mirror, offset, name)
    return name
