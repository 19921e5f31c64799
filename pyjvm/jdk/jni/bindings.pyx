"""Binds native methods: to the VM's own, to what is registered, or to a library's symbol."""

from libc.stdio cimport snprintf
from libc.stdlib cimport free
from libc.string cimport strcmp, strlen, strncmp

from pyjvm.classfile.format cimport ACC_NATIVE, result_type
from pyjvm.heap.layout cimport Object, Value
from pyjvm.jdk.jni.environment cimport JNI_ERR, JNI_OK
from pyjvm.jdk.jni.native_calls cimport bind_function
from pyjvm.jdk.libraries.loading cimport find_symbol, library_error, open_jdk_library
from pyjvm.jdk.unsafe.faults cimport watch_mapped_files
from pyjvm.runtime.calls cimport call_static
from pyjvm.runtime.exceptions cimport throw_new
from pyjvm.runtime.members cimport find_method
from pyjvm.runtime.model cimport Class, mirrored_class
from pyjvm.runtime.strings cimport new_string
from pyjvm.system.atomics cimport store_pointer
from pyjvm.system.buffer cimport Buffer, buffer_append, buffer_text, buffer_u8, empty_buffer
from pyjvm.system.types cimport i32, u8, u32

cdef struct Registration:  # JNINativeMethod
    const char* name
    const char* descriptor
    void* function

# The two names under which a library may have a native method: without its parameters, and with.
cdef struct EntryNames:
    Buffer names[2]

cdef enum:
    PREFIX_LENGTH = 5  # of "Java_"


cdef public const Binding* find_binding(const BindingTable* table, const char* name) noexcept nogil:
    cdef u64 low = 0, high = table.count, middle
    cdef int order
    while low < high:
        middle = (low + high) // 2
        order = strcmp(name, table.rows[middle].name)
        if order == 0:
            return &table.rows[middle]
        if order < 0:
            high = middle
        else:
            low = middle + 1
    return NULL


cdef u32 take_unit(const u8** text) noexcept nogil:
    """The next UTF-16 unit of modified UTF-8."""
    cdef const u8* start = text[0]
    if start[0] < 0x80:
        text[0] += 1
        return start[0]
    if start[0] < 0xE0:
        text[0] += 2
        return (start[0] & 0x1F) << 6 | start[1] & 0x3F
    text[0] += 3
    return (start[0] & 0x0F) << 12 | (start[1] & 0x3F) << 6 | start[2] & 0x3F


cdef bint mangle(Buffer* name, const char* text, size_t length) noexcept nogil:
    """False if the result could be mistaken for an escape, which JNI refuses to look up."""
    cdef const u8* next = <const u8*>text
    cdef char escape[8]
    cdef bint starts_part = True
    cdef u32 unit
    while next < <const u8*>text + length:
        unit = take_unit(&next)
        if starts_part and c'0' <= unit <= c'3':
            return False
        starts_part = unit == c'/'
        if c'a' <= unit <= c'z' or c'A' <= unit <= c'Z' or c'0' <= unit <= c'9':
            buffer_u8(name, unit)
        elif unit == c'/':
            buffer_text(name, "_")
        elif unit == c'_':
            buffer_text(name, "_1")
        elif unit == c';':
            buffer_text(name, "_2")
        elif unit == c'[':
            buffer_text(name, "_3")
        else:
            buffer_append(name, escape, snprintf(escape, sizeof(escape), "_0%04x", unit))
    return True


cdef int name_entries(const Method* method, EntryNames* entries) noexcept nogil:
    """Gives how many of the names are valid. Release both in any case."""
    cdef Buffer* short_name = &entries.names[0]
    cdef Buffer* long_name = &entries.names[1]
    short_name[0] = long_name[0] = empty_buffer()
    buffer_text(short_name, "Java_")
    if not mangle(short_name, method.owner.name, strlen(method.owner.name)):
        return 0
    buffer_text(short_name, "_")
    if not mangle(short_name, method.name, strlen(method.name)):
        return 0
    buffer_text(long_name, short_name.data)
    buffer_text(long_name, "__")
    cdef const char* parameters = method.descriptor + 1
    return 1 + mangle(long_name, parameters, result_type(method.descriptor) - 1 - parameters)


cdef void release_entries(EntryNames* entries) noexcept nogil:
    free(entries.names[0].data)
    free(entries.names[1].data)


cdef bint bind_supplied(Method* method) noexcept nogil:
    cdef EntryNames entries
    cdef const Binding* binding = NULL
    cdef int i
    if not method.owner.loader.trusted:
        return False
    for i in range(name_entries(method, &entries)):
        if binding == NULL:
            binding = find_binding(&supplied_natives, entries.names[i].data + <int>PREFIX_LENGTH)
    release_entries(&entries)
    if binding:
        store_pointer(&method.native_body, <void*>binding.body)
    return binding != NULL


cdef void* find_in_libjava(Thread* thread, const char* entry) noexcept nogil:
    cdef void* libjava = open_jdk_library(thread.vm, "libjava.so")
    if libjava:
        return find_symbol(thread.vm, libjava, entry)
    throw_new(thread, "java/lang/UnsatisfiedLinkError", "%s", library_error())
    return NULL


cdef void* find_entry(Thread* thread, Method* method, const char* entry) noexcept nogil:
    """Among the libraries of the method's loader."""
    cdef Object* loader = method.owner.loader.names.object
    cdef void* function = NULL if loader else find_in_libjava(thread, entry)
    if function or thread.pending:
        return function
    cdef Object* entry_name = new_string(thread, entry)
    cdef Object* java_name = new_string(thread, method.name) if entry_name else NULL
    if java_name == NULL:
        return NULL
    cdef Value found = call_static(
        thread, "java/lang/ClassLoader", "findNative",
        "(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;)J",
        loader, method.owner.shape.mirror, entry_name, java_name,
    )
    return NULL if thread.pending else <void*>found.l


cdef const char* unsupported_feature(const Class* cls) noexcept nogil:
    if strncmp(cls.name, "jdk/jfr/", strlen("jdk/jfr/")) == 0:
        return "the flight recorder"
    if strncmp(cls.name, "sun/instrument/", strlen("sun/instrument/")) == 0:
        return "Java agents"
    if strncmp(cls.name, "jdk/vm/ci/", strlen("jdk/vm/ci/")) == 0:
        return "JVMCI"
    return NULL


cdef void throw_unsatisfied(Thread* thread, Method* method) noexcept nogil:
    cdef const char* error = "java/lang/UnsatisfiedLinkError"
    cdef const char* feature = unsupported_feature(method.owner)
    if feature:
        throw_new(thread, error, "'%M': pyjvm does not support %s", method, feature)
    else:
        throw_new(thread, error, "'%M'", method)


cdef public void bind_native_method(Thread* thread, Method* method) noexcept nogil:
    cdef EntryNames entries
    cdef void* function = NULL
    cdef int i
    if bind_supplied(method):
        return
    for i in range(name_entries(method, &entries)):
        if function == NULL and thread.pending == NULL:
            function = find_entry(thread, method, entries.names[i].data)
    release_entries(&entries)
    if function:
        if strcmp(method.name, "map0") == 0 and method.owner.loader.trusted:
            watch_mapped_files()
        bind_function(method, function)
    elif thread.pending == NULL:
        throw_unsatisfied(thread, method)


cdef u64 bind_and_call(Thread* thread, Value* arguments, Method* method) noexcept nogil:
    """The body of a method that has been unregistered."""
    bind_native_method(thread, method)
    return 0 if thread.pending else method.native_body(thread, arguments, method)


cdef NativeBody body_behind(void* function) noexcept nogil:
    """For one of our own exports, the way to it that leaves out JNI."""
    cdef u64 i
    for i in range(library_exports.count):
        if library_exports.rows[i].function == function:
            return library_exports.rows[i].body
    return NULL


cdef void register_function(Method* method, void* function) noexcept nogil:
    cdef NativeBody body = body_behind(function) if function else bind_and_call
    if bind_supplied(method):
        return
    if body:
        store_pointer(&method.native_body, <void*>body)
    else:
        bind_function(method, function)


cdef public i32 Jni_RegisterNatives(
    Thread* thread, Object* mirror, const void* registrations, i32 count
) noexcept nogil:
    cdef Class* cls = mirrored_class(mirror)
    cdef const Registration* wanted
    cdef Method* method
    cdef i32 i
    for i in range(count):
        wanted = <const Registration*>registrations + i
        method = find_method(cls, wanted.name, wanted.descriptor)
        if method == NULL or not method.access & ACC_NATIVE:
            throw_new(
                thread, "java/lang/NoSuchMethodError",
                "Method '%S' is not declared as native" if method
                else "Method '%S' name or signature does not match",
                cls.name, wanted.name, wanted.descriptor,
            )
            return JNI_ERR
        register_function(method, wanted.function)
    return JNI_OK


cdef public i32 Jni_UnregisterNatives(Thread* thread, Object* mirror) noexcept nogil:
    cdef Class* cls = mirrored_class(mirror)
    cdef int i
    for i in range(cls.method_count):
        if cls.methods[i].access & ACC_NATIVE and cls.methods[i].native_body != NULL:
            register_function(&cls.methods[i], NULL)
    return JNI_OK
