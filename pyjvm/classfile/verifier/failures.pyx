"""The verifier's messages, in HotSpot's layout but without its dumps of the method's tables."""

from libc.setjmp cimport longjmp

from bytecodes cimport BYTECODE_COUNT, BYTECODES

from pyjvm.classfile.format cimport text_at
from pyjvm.classfile.verifier.state cimport (
    FIRST_NAMED, NULL_TYPE, UNINITIALIZED, TypeFrame, verifier_format, verifier_text,
)
from pyjvm.classfile.verifier.types cimport name_of
from pyjvm.system.buffer cimport Buffer, buffer_text
from pyjvm.system.types cimport u32
from pyjvm.system.varargs cimport va_end, va_list, va_start

cdef extern from * nogil:
    """
    static const char *const SIMPLE_TYPES[] = {
        "top", "integer", "float", "long", "long_2nd", "double", "double_2nd", "uninitializedThis",
    };
    """
    const char* const* SIMPLE_TYPES

cdef enum:
    LONGEST_LISTING = 1 << 16  # a frame may repeat a long name thousands of times


cdef public const char* describe_type(Verifier* verifier, Type type) noexcept nogil:
    if type >= FIRST_NAMED:
        return verifier_text(verifier, "'%s'", name_of(verifier, type))
    if type == NULL_TYPE:
        return "null"
    if type >= UNINITIALIZED:
        return verifier_text(verifier, "uninitialized %u", <u32>(type - UNINITIALIZED))
    return SIMPLE_TYPES[type]


cdef public const char* explain_slot(
    Verifier* verifier, Type found, const char* part, int index, const char* expected
) noexcept nogil:
    cdef const char* slot = verifier_text(
        verifier, "%s (current frame, %s[%d])", describe_type(verifier, found), part, index
    )
    if expected == NULL:
        return verifier_text(verifier, "Invalid type: %s", slot)
    return verifier_text(verifier, "Type %s is not assignable to %s", slot, expected)


cdef public const char* explain_popped(Verifier* verifier, const char* expected) noexcept nogil:
    cdef u32 depth = verifier.frame.depth
    return explain_slot(verifier, verifier.frame.stack[depth], "stack", depth, expected)


cdef inline void say(Verifier* verifier, const char* text) noexcept nogil:
    buffer_text(&verifier.verdict.message, text)


cdef void list_types(Verifier* verifier, const Type* types, u32 count) noexcept nogil:
    cdef const Buffer* message = &verifier.verdict.message
    cdef u32 i = 0
    while i < count and message.length < LONGEST_LISTING:
        say(verifier, ", " if i else " ")
        say(verifier, describe_type(verifier, types[i]))
        i += 1
    say(verifier, " }\n")


cdef void list_frame(
    Verifier* verifier, const char* title, const TypeFrame* frame, u32 bci, u32 depth
) noexcept nogil:
    say(verifier, verifier_text(verifier, "  %s Frame:\n    bci: @%u\n    flags: {", title, bci))
    say(verifier, " flagThisUninit }\n" if frame.is_this_uninitialized else " }\n")
    say(verifier, "    locals: {")
    list_types(verifier, frame.locals, frame.local_count)
    say(verifier, "    stack: {")
    list_types(verifier, frame.stack, depth)


cdef const char* instruction_name(const Verifier* verifier) noexcept nogil:
    if verifier.bci >= verifier.method.code.length:
        return "<invalid>"
    if verifier.code[verifier.bci] >= BYTECODE_COUNT:
        return "<illegal>"
    return BYTECODES[verifier.code[verifier.bci]].name


cdef void add_details(Verifier* verifier, const char* reason) noexcept nogil:
    say(verifier, verifier_text(
        verifier, "\nException Details:\n  Location:\n    %s.%s%s @%u: %s\n  Reason:\n    %s\n",
        verifier.hierarchy.own_name, text_at(verifier.file, verifier.method.name),
        text_at(verifier.file, verifier.method.descriptor), verifier.bci,
        instruction_name(verifier), reason,
    ))


cdef void leave(Verifier* verifier, const char* error) noexcept nogil:
    verifier.verdict.error = error
    longjmp(verifier.escape, 1)


cdef public void fail_code(
    Verifier* verifier, const char* reason, const char* format, ...
) noexcept nogil:
    cdef const TypeFrame* mapped = &verifier.mapped
    cdef va_list arguments
    va_start(arguments, format)
    say(verifier, verifier_format(verifier, format, arguments))
    va_end(arguments)
    add_details(verifier, reason)
    if verifier.has_frame:
        list_frame(verifier, "Current", &verifier.frame, verifier.bci, verifier.starting_depth)
    if verifier.comparing:
        list_frame(verifier, "Stackmap", mapped, verifier.comparing.bci, mapped.depth)
    leave(verifier, "java/lang/VerifyError")


cdef public void fail_instruction(Verifier* verifier, const char* format, ...) noexcept nogil:
    cdef va_list arguments
    va_start(arguments, format)
    say(verifier, verifier_format(verifier, format, arguments))
    va_end(arguments)
    add_details(verifier, "Error exists in the bytecode")
    leave(verifier, "java/lang/VerifyError")


cdef public void fail_table(Verifier* verifier, const char* format, ...) noexcept nogil:
    cdef va_list arguments
    va_start(arguments, format)
    say(verifier, verifier_format(verifier, format, arguments))
    va_end(arguments)
    verifier.verdict.method = verifier.method
    leave(verifier, "java/lang/ClassFormatError")


cdef public void fail_decoding(Verifier* verifier, const char* problem) noexcept nogil:
    say(verifier, verifier_text(verifier, "StackMapTable format error: %s", problem))
    verifier.verdict.may_infer = False
    leave(verifier, "java/lang/ClassFormatError")


cdef public void fail_loading(Verifier* verifier) noexcept nogil:
    verifier.verdict.may_infer = False
    leave(verifier, NULL)
