"""Making a class's Fields and Methods, and placing the fields.

Each field is naturally aligned, and takes the first free place that suits no larger one. Static
primitives start at the offset where static references end, although they are in another array,
because the JDK tells the statics of a class apart by offset alone.
"""

from libc.string cimport memcpy, strcmp, strlen, strncmp

from pyjvm.classfile.format cimport (
    ACC_ABSTRACT, ACC_FINAL, ACC_STATIC, MARK_HIDDEN, ClassFile, FieldInfo, MethodInfo,
    field_info_at, method_info_at, skip_type, text_at, text_hash_at, type_code,
)
from pyjvm.heap.layout cimport (
    ARRAY_DATA, SHAPE_FINAL, SHAPE_INSTANCE, SHAPE_PHANTOM, SHAPE_SLOW, SHAPE_SOFT, SHAPE_WEAK,
    Object, Shape,
)
from pyjvm.runtime.flags cimport flag
from pyjvm.runtime.loading.hierarchy cimport is_interface
from pyjvm.runtime.loading.state cimport (
    ClassLinkage, MethodSlot, is_boot, key_bit, key_tag, linkage_of,
)
from pyjvm.runtime.members cimport declared_method, member_key
from pyjvm.runtime.model cimport HIDDEN_REFERENCE, HIDDEN_WORD, Field, Method
from pyjvm.system.memory cimport align_up, arena_allocate
from pyjvm.system.types cimport u8

cdef enum:
    REFERENCE_SIZE = 4
    SIZE_COUNT = 4  # fields take 1, 2, 4 or 8 bytes

cdef enum Area:
    INSTANCE
    STATIC_REFERENCES
    STATIC_PRIMITIVES


cdef public u32 size_shift(char type) noexcept nogil:
    if type == c'J' or type == c'D':
        return 3
    if type == c'C' or type == c'S':
        return 1
    return 0 if type == c'Z' or type == c'B' else 2


cdef Area area_of(const Field* field) noexcept nogil:
    if not field.access & ACC_STATIC:
        return INSTANCE
    return STATIC_REFERENCES if field.type == c'L' else STATIC_PRIMITIVES


cdef Field* next_unplaced(Class* cls, Field* field, Area area, u32 shift) noexcept nogil:
    while field < cls.fields + cls.field_count:
        if area_of(field) == area and size_shift(field.type) == shift:
            return field
        field += 1
    return NULL


cdef u32 place_fields(Class* cls, Area area, u32 offset) noexcept nogil:
    """Gives the offset after the last."""
    cdef Field* waiting[SIZE_COUNT]
    cdef int shift
    for shift in range(SIZE_COUNT):
        waiting[shift] = next_unplaced(cls, cls.fields, area, shift)
    while waiting[0] or waiting[1] or waiting[2] or waiting[3]:
        shift = SIZE_COUNT - 1
        while shift >= 0 and (waiting[shift] == NULL or offset % (1U << shift)):
            shift -= 1
        if shift < 0:
            offset += 1
            continue
        waiting[shift].offset = offset
        offset += 1U << shift
        waiting[shift] = next_unplaced(cls, waiting[shift] + 1, area, shift)
    return offset


cdef const char* name_in_java_lang(const Class* cls) noexcept nogil:
    """The rest of a boot class's name after "java/lang/", or the empty text."""
    cdef int length = strlen("java/lang/")
    if is_boot(cls.loader) and strncmp(cls.name, "java/lang/", length) == 0:
        return cls.name + length
    return ""


cdef bint has_hidden_reference(Class* cls, const char* special) noexcept nogil:
    return strcmp(special, "Class") == 0 or strcmp(special, "ClassLoader") == 0 or (
        is_boot(cls.loader) and (
            strcmp(cls.name, "jdk/internal/reflect/DirectMethodHandleAccessor") == 0
            or strcmp(cls.name, "jdk/internal/reflect/DirectConstructorHandleAccessor") == 0))


cdef bint has_hidden_word(Class* cls, const char* special) noexcept nogil:
    return (strcmp(special, "Module") == 0 or strcmp(special, "invoke/MemberName") == 0
            or strcmp(special, "invoke/ResolvedMethodName") == 0
            or is_boot(cls.loader) and (
                strcmp(cls.name, "jdk/internal/vm/Continuation") == 0
                or strcmp(cls.name, "jdk/internal/reflect/FieldAccessorImpl") == 0))


cdef u32 first_offset(Class* cls, const char* special) noexcept nogil:
    if has_hidden_reference(cls, special):
        return HIDDEN_REFERENCE + REFERENCE_SIZE
    if has_hidden_word(cls, special):
        return HIDDEN_WORD + sizeof(void*)
    return cls.superclass.instance_end if cls.superclass else sizeof(Object)


cdef u8 shape_kind(Class* cls, const char* special) noexcept nogil:
    if strcmp(special, "ref/SoftReference") == 0:
        return SHAPE_SOFT
    if strcmp(special, "ref/WeakReference") == 0:
        return SHAPE_WEAK
    if strcmp(special, "ref/FinalReference") == 0:
        return SHAPE_FINAL
    if strcmp(special, "ref/PhantomReference") == 0:
        return SHAPE_PHANTOM
    return cls.superclass.shape.kind if cls.superclass else SHAPE_INSTANCE


cdef bint is_traced(const Field* field, const char* special) noexcept nogil:
    if field.type != c'L' or field.access & ACC_STATIC:
        return False
    return strcmp(special, "ref/Reference") != 0 or strcmp(field.name, "referent") != 0


cdef void list_references(Class* cls, const char* special) noexcept nogil:
    cdef bint has_hidden = has_hidden_reference(cls, special)
    cdef Shape* shape = &cls.shape
    cdef u32 added = has_hidden
    cdef int i
    if cls.superclass:
        shape.reference_count = cls.superclass.shape.reference_count
        shape.reference_offsets = cls.superclass.shape.reference_offsets
    for i in range(cls.field_count):
        added += is_traced(&cls.fields[i], special)
    if added == 0:
        return
    cdef const u32* inherited = shape.reference_offsets
    shape.reference_offsets = <u32*>arena_allocate(
        &cls.loader.arena, (shape.reference_count + added) * sizeof(u32))
    if inherited:
        memcpy(shape.reference_offsets, inherited, shape.reference_count * sizeof(u32))
    if has_hidden:
        shape.reference_offsets[shape.reference_count] = HIDDEN_REFERENCE
        shape.reference_count += 1
    for i in range(cls.field_count):
        if is_traced(&cls.fields[i], special):
            shape.reference_offsets[shape.reference_count] = cls.fields[i].offset
            shape.reference_count += 1


cdef void lay_out(Class* cls) noexcept nogil:
    cdef const char* special = name_in_java_lang(cls)
    cdef u32 start = first_offset(cls, special)
    place_fields(cls, STATIC_PRIMITIVES, place_fields(cls, STATIC_REFERENCES, ARRAY_DATA))
    cls.instance_end = place_fields(cls, INSTANCE, start)
    cls.shape.size = align_up(cls.instance_end, 8)
    cls.shape.fast_size = cls.shape.size
    cls.shape.kind = shape_kind(cls, special)
    list_references(cls, special)


cdef public void make_fields(Class* cls, bint marks_count) noexcept nogil:
    cdef const ClassFile* file = cls.file
    cdef const FieldInfo* info
    cdef Field* field
    cdef int i
    cls.field_count = file.field_count
    cls.fields = <Field*>arena_allocate(&cls.loader.arena, cls.field_count * sizeof(Field))
    for i in range(cls.field_count):
        field, info = &cls.fields[i], field_info_at(file, i)
        field.owner = cls
        field.info = info
        field.name = text_at(file, info.name)
        field.descriptor = text_at(file, info.descriptor)
        field.key = member_key(text_hash_at(file, info.name), text_hash_at(file, info.descriptor))
        field.access = info.access
        field.marks = info.marks if marks_count else 0
        field.type = type_code(field.descriptor)
    lay_out(cls)


cdef void fill_method(VM* vm, Method* method, Class* cls, const MethodInfo* info) noexcept nogil:
    cdef const ClassFile* file = cls.file
    set_first_entries(vm, method)
    method.owner = cls
    method.info = info
    method.name = text_at(file, info.name)
    method.descriptor = text_at(file, info.descriptor)
    method.key = member_key(text_hash_at(file, info.name), text_hash_at(file, info.descriptor))
    method.access = info.access
    cdef const char* next = method.descriptor + 1
    cdef int count = not info.access & ACC_STATIC
    while next[0] != c')':
        next = skip_type(next)
        count += 1
    method.argument_count = count
    method.result = type_code(next + 1)


cdef void index_methods(Class* cls) noexcept nogil:
    cdef ClassLinkage* linkage = linkage_of(cls)
    cdef u32 capacity = 1, slot
    cdef int i
    while capacity < 2U * cls.method_count:
        capacity *= 2
    linkage.method_mask = capacity - 1
    linkage.method_index = <MethodSlot*>arena_allocate(
        &cls.loader.arena, capacity * sizeof(MethodSlot))
    for i in range(cls.method_count):
        slot = cls.methods[i].key
        while linkage.method_index[slot & linkage.method_mask].number:
            slot += 1
        linkage.method_index[slot & linkage.method_mask] = MethodSlot(
            key_tag(cls.methods[i].key), i + 1)


cdef bint has_finalizer(VM* vm, Class* cls) noexcept nogil:
    """One whose body is a lone `return`, as Object's is, does not count."""
    cdef Method* method = declared_method(cls, "finalize", "()V")
    if method and not method.access & ACC_STATIC:
        return method.info.code.length != 1 and flag(vm, "Finalization") != 0
    return cls.superclass != NULL and cls.superclass.has_finalizer


cdef public void make_methods(VM* vm, Class* cls, bint marks_count) noexcept nogil:
    cdef Method* method
    cdef int i
    cls.method_count = cls.file.method_count
    cls.methods = <Method*>arena_allocate(&cls.loader.arena, cls.method_count * sizeof(Method))
    if cls.superclass:
        linkage_of(cls).final_methods = linkage_of(cls.superclass).final_methods
    for i in range(cls.method_count):
        method = &cls.methods[i]
        fill_method(vm, method, cls, method_info_at(cls.file, i))
        method.marks = method.info.marks if marks_count else 0
        if cls.is_hidden:
            method.marks |= MARK_HIDDEN
        if is_interface(cls) and not method.access & (ACC_ABSTRACT | ACC_STATIC):
            linkage_of(cls).declares_defaults = True
        if method.access & (ACC_FINAL | ACC_STATIC) == ACC_FINAL:
            linkage_of(cls).final_methods |= key_bit(method.key)
    index_methods(cls)
    cls.has_finalizer = has_finalizer(vm, cls)
    if cls.has_finalizer:
        cls.shape.fast_size = SHAPE_SLOW
