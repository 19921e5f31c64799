"""The body of every string concatenation: measures the result, then fills it in."""

from libc.stdint cimport INT32_MAX
from libc.string cimport memcpy

from pyjvm.heap.layout cimport Object, array_data, array_length, field_address, load_reference
from pyjvm.runtime.allocation cimport new_array, new_instance
from pyjvm.runtime.exceptions cimport throw_new
from pyjvm.runtime.model cimport Known, class_of, store_reference
from pyjvm.system.atomics cimport release_fence
from pyjvm.system.types cimport UNLIKELY, i64, u8, u16

cdef enum:
    LATIN1 = 0  # as String.coder, which is the log2 of a unit's size
    LATIN1_LAST = 0xFF

cdef struct Text:
    u8* data
    i64 length  # in units
    int coder


cdef inline Text latin1(const char* data, i64 length) noexcept nogil:
    return Text(<u8*>data, length, LATIN1)


cdef inline Text text_of(const Known* known, char type, Value value) noexcept nogil:
    """For a boolean or a String."""
    if type == c'Z':
        return latin1("true", 4) if value.i else latin1("false", 5)
    if value.p == NULL:
        return latin1("null", 4)
    cdef Object* bytes = load_reference(value.p, known.string_value)
    cdef int coder = (<u8*>field_address(value.p, known.string_coder))[0]
    return Text(<u8*>array_data(bytes), array_length(bytes) >> coder, coder)


cdef inline i64 number_of(char type, Value value) noexcept nogil:
    return value.i if type == c'I' else value.l


cdef inline u64 magnitude(i64 number) noexcept nogil:
    return -<u64>number if number < 0 else <u64>number


cdef inline i64 decimal_length(i64 number) noexcept nogil:
    cdef i64 length = 1 + (number < 0)
    cdef u64 power = 10
    while power <= magnitude(number):  # 10 ** 19 exceeds any long, and still fits
        power *= 10
        length += 1
    return length


cdef inline void put_unit(Text* out, i64 index, u16 unit) noexcept nogil:
    if out.coder == LATIN1:
        out.data[index] = <u8>unit
    else:
        (<u16*>out.data)[index] = unit


cdef inline void append_number(Text* out, i64 number) noexcept nogil:
    cdef u64 rest = magnitude(number)
    cdef i64 i, first = out.length + (number < 0)
    put_unit(out, out.length, c'-')
    out.length += decimal_length(number)
    for i in range(out.length - 1, first - 1, -1):
        put_unit(out, i, c'0' + rest % 10)
        rest //= 10


cdef inline void append_text(Text* out, Text text) noexcept nogil:
    cdef i64 i
    if text.coder != out.coder:
        for i in range(text.length):
            (<u16*>out.data)[out.length + i] = text.data[i]
    elif text.length:
        memcpy(out.data + (out.length << out.coder), text.data, text.length << out.coder)
    out.length += text.length


cdef inline Text measure(const Known* known, const Plan* plan, const Value* value) noexcept nogil:
    cdef Text size = Text(NULL, plan.constant_length, plan.coder), text
    cdef const Piece* piece = &plan.pieces[0]
    while piece.type:
        if piece.type in b"IJ":
            size.length += decimal_length(number_of(piece.type, value[0]))
        elif piece.type == c'C':
            size.length += 1
            size.coder |= <u16>value.i > LATIN1_LAST
        else:
            text = text_of(known, piece.type, value[0])
            size.length += text.length
            size.coder |= text.coder
        piece += 1
        value += 1
    return size


cdef inline void fill(
    const Known* known, const Plan* plan, const Value* arguments, int count, Text* out
) noexcept nogil:
    cdef Text constant = Text(<u8*>(&plan.pieces[0] + count + 1), 0, plan.coder)
    cdef const Piece* piece
    cdef int i
    for i in range(count + 1):
        piece = &plan.pieces[0] + i
        constant.length = piece.constant_length
        append_text(out, constant)
        constant.data += constant.length << constant.coder
        if piece.type in b"IJ":
            append_number(out, number_of(piece.type, arguments[i]))
        elif piece.type == c'C':
            put_unit(out, out.length, <u16>arguments[i].i)
            out.length += 1
        elif piece.type:
            append_text(out, text_of(known, piece.type, arguments[i]))


cdef public u64 join_pieces(Thread* thread, Value* arguments, Method* method) noexcept nogil:
    cdef const Known* known = &thread.vm.known
    cdef int count = method.argument_count - 1
    cdef const Plan* plan = <Plan*>array_data(arguments[count].p)
    cdef Text size = measure(known, plan, arguments)
    if UNLIKELY(size.length << size.coder > INT32_MAX):
        throw_new(thread, "java/lang/OutOfMemoryError", "Overflow: String length out of range")
        return 0
    cdef Object* bytes = new_array(thread, class_of(arguments[count].p), size.length << size.coder)
    cdef Object* string = new_instance(thread, known.string_class) if bytes else NULL
    if string == NULL:
        return 0
    cdef Text out = Text(<u8*>array_data(bytes), 0, size.coder)
    fill(known, plan, arguments, count, &out)
    (<u8*>field_address(string, known.string_coder))[0] = size.coder
    store_reference(thread, string, known.string_value, bytes)
    release_fence()
    return <u64>string
