"""It allocates nothing, since malloc may be what has crashed, and writes line by line, since the
walk of a damaged stack may crash too. No anchor leads to the newest frames of running Java code,
so they are looked for in the registers."""

from libc.errno cimport EFAULT, errno
from libc.stdio cimport snprintf
from libc.string cimport strchr, strlen, strrchr
from posix.unistd cimport F_OK, STDERR_FILENO, access, write

from pyjvm.classfile.format cimport ACC_NATIVE, ClassFile, text_at
from pyjvm.classfile.parser cimport line_number
from pyjvm.heap.layout cimport Object, Value
from pyjvm.interpreter.entries cimport source_of
from pyjvm.jdk.boot.signals cimport signal_name
from pyjvm.jdk.inspection.places cimport (
    TIER_COMPILED, TIER_LOOP, TIER_NATIVE, Place, Tier, place_of, tier_name, tier_of_frame,
)
from pyjvm.runtime.frames cimport FrameCursor, frames_of, next_frame
from pyjvm.runtime.members cimport get_reference
from pyjvm.runtime.model cimport Code, Instruction, Method, header_of
from pyjvm.runtime.strings cimport string_length, string_unit
from pyjvm.system.printable cimport make_printable
from pyjvm.system.signal_context cimport (
    REGISTER_COUNT, interrupted_address, interrupted_frame, interrupted_registers,
)
from pyjvm.system.types cimport i32, u32, u64
from pyjvm.system.varargs cimport va_end, va_list, va_start
from pyjvm.template.stitcher cimport stub_address

cdef extern from "<stdio.h>" nogil:
    int vsnprintf(char* text, size_t size, const char* format, va_list arguments)

cdef enum:
    LONGEST_LINE = 512
    LONGEST_NAME = 200
    MOST_FRAMES = 100
    UNKNOWN_BCI = -1


cdef void say(const char* format, ...) noexcept nogil:
    cdef char line[LONGEST_LINE]
    cdef va_list arguments
    va_start(arguments, format)
    vsnprintf(line, sizeof(line), format, arguments)
    va_end(arguments)
    cdef size_t length = strlen(make_printable(line))
    line[length] = c'\n'
    write(STDERR_FILENO, line, length + 1)


cdef void say_frame(VM* vm, const Method* method, int bci, Tier tier) noexcept nogil:
    cdef const ClassFile* file = method.owner.file
    cdef int line = line_number(file, method.info, bci) if bci >= 0 else -1
    cdef char owner[LONGEST_NAME]
    cdef char source[LONGEST_NAME]
    snprintf(owner, sizeof(owner), "%s", method.owner.name)
    while strchr(owner, c'/'):
        strchr(owner, c'/')[0] = c'.'
    if method.access & ACC_NATIVE:
        snprintf(source, sizeof(source), "Native Method")
    elif file.source_file == 0:
        snprintf(source, sizeof(source), "Unknown Source")
    elif line < 0:
        snprintf(source, sizeof(source), "%s", text_at(file, file.source_file))
    else:
        snprintf(source, sizeof(source), "%s:%d", text_at(file, file.source_file), line)
    say("  %-7s%s.%s(%s)", tier_name(vm, tier), owner, method.name, source)


cdef void say_thread(Thread* thread) noexcept nogil:
    cdef Object* name = get_reference(thread.object, "name") if thread.object else NULL
    cdef char text[LONGEST_NAME]
    cdef i32 length = min(string_length(thread.vm, name), LONGEST_NAME - 1) if name else 0, i
    for i in range(length):
        text[i] = string_unit(thread.vm, name, i) if string_unit(thread.vm, name, i) < 128 else c'?'
    text[length] = 0
    say('Java stack of the thread "%s", with the tier of each frame:', text)


cdef bint is_readable(const void* address) noexcept nogil:
    """Whether a word there is. The kernel tries it for us."""
    if address == NULL or <size_t>address % sizeof(void*):
        return False
    return access(<const char*>address, F_OK) == 0 or errno != EFAULT


cdef Code* code_of_frame(Thread* thread, char* address) noexcept nogil:
    """NULL unless the address looks like one of the frames that are newer than the anchor."""
    if not <char*>thread.anchor.free <= address < thread.frame_limit:
        return NULL
    cdef Code* code = header_of(<Value*>address).code
    cdef bint is_sound = is_readable(code) and is_readable(&code.method) and (
        is_readable(code.method) and is_readable(&code.method.code))
    return code if is_sound and code.method.code == code else NULL


cdef Instruction* loop_position(Code* code, void* context) noexcept nogil:
    cdef size_t distance
    cdef int i
    for i in range(<int>REGISTER_COUNT):
        distance = interrupted_registers(context)[i] - <char*>code.instructions
        if distance < source_of(code).count * sizeof(Instruction):
            return &code.instructions[distance // sizeof(Instruction)]
    return NULL


cdef Instruction* stub_position(Code* code, void* context) noexcept nogil:
    """NULL in a fragment, or in stubs that newer ones have replaced."""
    cdef u32 i
    for i in range(source_of(code).count):
        if stub_address(code, i) <= <u64>interrupted_address(context) < stub_address(code, i + 1):
            return &code.instructions[i]
    return NULL


cdef bint find_frame(
    Thread* thread, const Place* place, void* context, FrameCursor* cursor
) noexcept nogil:
    """Puts the newest frame of the loop or the stubs first. False if its position is a guess."""
    cdef Instruction* pc = NULL
    cdef char* address
    cdef Code* code
    cdef int i
    for i in range(<int>REGISTER_COUNT):
        address = interrupted_registers(context)[i]
        code = code_of_frame(thread, address) if address > <char*>cursor.fp else NULL
        if code and place.tier == TIER_LOOP and loop_position(code, context):
            cursor.fp = <Value*>address
            cursor.pc = pc = loop_position(code, context)
        elif code and code.method == place.method:
            pc = stub_position(code, context)
            cursor.fp, cursor.pc = <Value*>address, pc if pc else &code.instructions[0]
    return pc != NULL


cdef void say_stack(Thread* thread, const Place* place, void* context) noexcept nogil:
    cdef FrameCursor cursor = frames_of(thread)
    cdef bint is_exact
    cdef int count = 0
    if place.tier == TIER_COMPILED:
        say_frame(thread.vm, place.method, UNKNOWN_BCI, place.tier)
        cursor.native_frame = interrupted_frame(context)
        if not is_readable(cursor.native_frame):
            cursor.native_frame = NULL
    elif place.tier != TIER_NATIVE:
        is_exact = find_frame(thread, place, context, &cursor)
        if cursor.fp and next_frame(&cursor):
            say_frame(thread.vm, cursor.method, cursor.bci if is_exact else UNKNOWN_BCI, place.tier)
        elif place.method:
            say_frame(thread.vm, place.method, UNKNOWN_BCI, place.tier)
    while next_frame(&cursor):
        if count == MOST_FRAMES:
            say("  ...")
            return
        say_frame(thread.vm, cursor.method, cursor.bci, tier_of_frame(&cursor))
        count += 1


cdef void say_place(VM* vm, const Place* place, void* context) noexcept nogil:
    cdef const char* tier = tier_name(vm, place.tier)
    cdef const char* slash = strrchr(place.file, c'/') if place.file else NULL
    if place.file:
        say("Tier: %s, at %s+%#zx", tier, slash + 1 if slash else place.file, place.offset)
    else:
        say("Tier: %s, at %p", tier, interrupted_address(context))


cdef public void print_crash_report(
    VM* vm, Thread* thread, const siginfo_t* details, void* context
) noexcept nogil:
    cdef const char* name = signal_name(details.si_signo)
    if details.si_code > 0:
        say("pyjvm: fatal error: SIG%s at the address 0x%zx", name, details.si_addr)
    else:
        say("pyjvm: fatal error: SIG%s", name)
    cdef Place place = place_of(vm, interrupted_address(context))
    say_place(vm, &place, context)
    if thread:
        say_thread(thread)
        say_stack(thread, &place, context)
    else:
        say("The thread is not one of Java's.")
    say("Unless native code or Unsafe is at fault, this is a bug in pyjvm.")
