"""The metadata is copied out of the file, not mapped: nearly all its pages are written at once."""

from libc.string cimport memcpy
from posix.mman cimport (
    MAP_ANONYMOUS, MAP_FAILED, MAP_NORESERVE, MAP_PRIVATE, PROT_READ, PROT_WRITE, mmap,
)

from operation_table cimport KIND_SWITCH, OPERATIONS

from pyjvm.interpreter.entries cimport source_of
from pyjvm.interpreter.loop cimport choose_handler, loop_handlers
from pyjvm.jdk.snapshot.state cimport (
    FILE_START, LARGEST_FILE, MAP_FIXED_NOREPLACE, METADATA_START, padded,
)
from pyjvm.runtime.loading.adoption cimport adopt_class, move_class_file, tie_class, untie_class
from pyjvm.runtime.loading.state cimport registry_of
from pyjvm.runtime.model cimport Class, Code
from pyjvm.system.containers cimport Vector
from pyjvm.system.memory cimport Arena, align_up, arena_allocate, getpagesize
from pyjvm.system.pages cimport HUGE_PAGE, discard_pages, prefer_huge_pages
from pyjvm.system.poisoning cimport unpoison
from pyjvm.system.types cimport u32, u64


cdef bint map_fixed(char* address, size_t size) noexcept nogil:
    cdef int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE
    if mmap(address, size, PROT_READ | PROT_WRITE, flags, -1, 0) == MAP_FAILED:
        return False
    prefer_huge_pages(address, size)
    return True


cdef public bint map_metadata(VM* vm) noexcept nogil:
    cdef Arena* arena = &vm.boot_loader.arena
    if not map_fixed(METADATA_START, FILE_START - METADATA_START):
        return False
    arena.top, arena.limit = METADATA_START, FILE_START
    return True


cdef void set_handlers(Class* cls, const void** handlers) noexcept nogil:
    """Without handlers, it clears them."""
    cdef Code* code
    cdef u32 i, j
    for i in range(cls.method_count):
        code = cls.methods[i].code
        for j in range(source_of(code).count if code else 0):
            if handlers:
                choose_handler(&code.instructions[j], handlers)
            else:
                code.instructions[j].handler = NULL


# ---- Capturing

cdef u64 immutable_size(const Vector* classes) noexcept nogil:
    cdef u64 size = 0
    cdef Class* cls
    cdef u32 i, j
    for i in range(classes.count):
        cls = <Class*>classes.items[i]
        size += padded(cls.file.size) if cls.file else 0
        for j in range(cls.method_count):
            size += padded(source_of(cls.methods[j].code).size) if cls.methods[j].code else 0
    return size


cdef char* move_register_code(Code* code, char* place) noexcept nogil:
    """Gives the next free place."""
    cdef u32 i
    memcpy(place, code.source, source_of(code).size)
    for i in range(source_of(code).count):
        if OPERATIONS[code.instructions[i].op].kind == KIND_SWITCH:
            code.instructions[i].k += place - <const char*>code.source
    code.source = place
    return place + padded(source_of(code).size)


cdef void move_immutable_halves(const Vector* classes, Header* header) noexcept nogil:
    cdef char* place = <char*>(header + 1)
    cdef Class* cls
    cdef u32 i, j
    for i in range(classes.count):
        cls = <Class*>classes.items[i]
        if cls.file:
            move_class_file(cls, place)
            place += padded(cls.file.size)
            header.file_count += 1
    for i in range(classes.count):
        cls = <Class*>classes.items[i]
        for j in range(cls.method_count):
            if cls.methods[j].code:
                place = move_register_code(cls.methods[j].code, place)


cdef void copy_untied(VM* vm, Header* header) noexcept nogil:
    cdef size_t i
    for i in range(header.class_count):
        untie_class(header.classes[i])
        set_handlers(header.classes[i], NULL)
    unpoison(METADATA_START, header.metadata_size)
    memcpy(FILE_START + header.metadata_offset, METADATA_START, header.metadata_size)
    for i in range(header.class_count):
        tie_class(vm, header.classes[i])
        set_handlers(header.classes[i], loop_handlers())


cdef public Header* capture_classes(VM* vm) noexcept nogil:
    cdef Vector* classes = &vm.boot_loader.defined
    cdef Arena* arena = &vm.boot_loader.arena
    cdef void* listed = arena_allocate(arena, classes.count * sizeof(Class*))
    cdef u64 offset = align_up(sizeof(Header) + immutable_size(classes), getpagesize())
    cdef u64 size = offset + (arena.top - METADATA_START)
    if arena.limit != FILE_START or size > LARGEST_FILE or not map_fixed(FILE_START, size):
        return NULL
    cdef Header* header = <Header*>FILE_START
    header.metadata_offset = offset
    header.metadata_size = size - offset
    header.classes = <Class**>memcpy(listed, classes.items, classes.count * sizeof(Class*))
    header.class_count = classes.count
    memcpy(header.primitives, registry_of(vm).primitives, sizeof(header.primitives))
    move_immutable_halves(classes, header)
    copy_untied(vm, header)
    return header


# ---- Restoring

cdef void move_pages(char* target, char* source, size_t size) noexcept nogil:
    """Little at a time is in both places."""
    cdef size_t done = 0, piece
    while done < size:
        piece = min(size - done, <size_t>HUGE_PAGE)
        memcpy(target + done, source + done, piece)
        discard_pages(source + done, piece)
        done += piece


cdef public void restore_classes(Thread* thread, const Header* header) noexcept nogil:
    cdef VM* vm = thread.vm
    cdef char* stored = FILE_START + header.metadata_offset
    cdef size_t size = header.metadata_size, i
    move_pages(<char*>arena_allocate(&vm.boot_loader.arena, size), stored, size)
    memcpy(registry_of(vm).primitives, header.primitives, sizeof(header.primitives))
    for i in range(header.class_count):
        adopt_class(thread, header.classes[i])
        set_handlers(header.classes[i], loop_handlers())
