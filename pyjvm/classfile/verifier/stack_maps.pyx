"""Turns the compressed frames of a StackMapTable into MapFrames."""

from bytecodes cimport BC_NEW

from pyjvm.classfile.format cimport CONSTANT_CLASS, file_at, read_u16
from pyjvm.classfile.names cimport MAX_ARGUMENT_SLOTS
from pyjvm.classfile.reader cimport tag_at
from pyjvm.classfile.verifier.failures cimport fail_code, fail_decoding, fail_table
from pyjvm.classfile.verifier.state cimport (
    DOUBLE, DOUBLE_HALF, FLOAT, INTEGER, LONG, LONG_HALF, NULL_TYPE, TOP, UNINITIALIZED,
    UNINITIALIZED_THIS, MapFrame, Type, TypeList,
)
from pyjvm.classfile.verifier.types cimport class_type, is_wide
from pyjvm.system.types cimport u8, u32

cdef enum:
    ITEM_TOP
    ITEM_INTEGER
    ITEM_FLOAT
    ITEM_DOUBLE
    ITEM_LONG
    ITEM_NULL
    ITEM_UNINITIALIZED_THIS
    ITEM_OBJECT
    ITEM_UNINITIALIZED

cdef enum:  # where each range of frame types starts
    SAME_WITH_ITEM = 64
    RESERVED = 128
    SAME_WITH_ITEM_EXTENDED = 247
    SAME_EXTENDED = 251  # those just below chop locals, and those just above append them
    FULL = 255

cdef struct Decoder:
    Verifier* verifier
    const u8* at
    const u8* end
    char* free
    const TypeList* empty
    MapFrame frame  # the latest


cdef public size_t stack_map_space(const MethodInfo* method) noexcept nogil:
    """A byte is at most one frame, or the two halves of a type."""
    if method.stack_map.offset == 0:
        return 0
    cdef size_t per_byte = max(sizeof(MapFrame), 2 * sizeof(TypeList))
    return method.stack_map.length * per_byte + (MAX_ARGUMENT_SLOTS + 1) * sizeof(TypeList)


cdef inline void* carve(Decoder* decoder, size_t size) noexcept nogil:
    decoder.free += size
    return decoder.free - size


cdef u32 next_number(Decoder* decoder, int size) noexcept nogil:
    if decoder.end - decoder.at < size:
        fail_decoding(decoder.verifier, "access beyond the end of attribute")
    decoder.at += size
    return decoder.at[-1] if size == 1 else read_u16(decoder.at - 2)


cdef const TypeList* extend(Decoder* decoder, const TypeList* rest, Type last) noexcept nogil:
    cdef TypeList* types = <TypeList*>carve(decoder, sizeof(TypeList))
    types.rest = rest
    types.last = last
    types.count = rest.count + 1
    return types


cdef Type next_uninitialized(Decoder* decoder) noexcept nogil:
    cdef Verifier* verifier = decoder.verifier
    cdef u32 bci = next_number(decoder, 2)
    if (
        bci >= verifier.method.code.length
        or not verifier.places[bci].starts_instruction
        or verifier.code[bci] != BC_NEW
    ):
        fail_table(verifier, "StackMapTable format error: bad offset for Uninitialized")
    return UNINITIALIZED + bci


cdef Type next_type(Decoder* decoder) noexcept nogil:
    cdef u32 index, item = next_number(decoder, 1)
    if item == ITEM_OBJECT:
        index = next_number(decoder, 2)
        if tag_at(decoder.verifier.file, index) != CONSTANT_CLASS:
            fail_decoding(decoder.verifier, "bad class index")
        return class_type(decoder.verifier, index)
    if item == ITEM_UNINITIALIZED:
        return next_uninitialized(decoder)
    if item == ITEM_UNINITIALIZED_THIS:
        decoder.frame.is_this_uninitialized = True
        return UNINITIALIZED_THIS
    if item > ITEM_UNINITIALIZED:
        fail_decoding(decoder.verifier, "bad verification type")
    cdef Type[6] simple = [TOP, INTEGER, FLOAT, DOUBLE, LONG, NULL_TYPE]
    return simple[item]


cdef const TypeList* next_types(
    Decoder* decoder, const TypeList* types, u32 count, u32 limit
) noexcept nogil:
    for _ in range(count):
        types = extend(decoder, types, next_type(decoder))
        if is_wide(types.last):
            types = extend(decoder, types, types.last + 1)
    if types.count > limit:
        fail_table(decoder.verifier, "StackMapTable format error: bad type array size")
    return types


cdef void chop(Decoder* decoder, u32 count) noexcept nogil:
    cdef const TypeList* types = decoder.frame.locals
    for _ in range(count):
        if types.count == 0:
            fail_table(decoder.verifier, "StackMapTable format error: bad type array size")
        types = types.rest.rest if types.last in (LONG_HALF, DOUBLE_HALF) else types.rest
    decoder.frame.locals = types
    while types.count and types.last != UNINITIALIZED_THIS:
        types = types.rest
    decoder.frame.is_this_uninitialized = types.count > 0


cdef u32 next_frame(Decoder* decoder) noexcept nogil:
    """Updates decoder.frame, all but its index, and gives its offset delta."""
    cdef const MethodInfo* method = decoder.verifier.method
    cdef MapFrame* frame = &decoder.frame
    cdef u32 kind = next_number(decoder, 1)
    cdef u32 delta = kind % SAME_WITH_ITEM if kind < RESERVED else next_number(decoder, 2)
    cdef u32 items = SAME_WITH_ITEM <= kind < RESERVED or kind == SAME_WITH_ITEM_EXTENDED
    if kind == FULL:
        frame.is_this_uninitialized = False
        items = next_number(decoder, 2)
        frame.locals = next_types(decoder, decoder.empty, items, method.max_locals)
        items = next_number(decoder, 2)
    elif kind > SAME_EXTENDED:
        frame.locals = next_types(decoder, frame.locals, kind - SAME_EXTENDED, method.max_locals)
    elif SAME_WITH_ITEM_EXTENDED < kind < SAME_EXTENDED:
        chop(decoder, SAME_EXTENDED - kind)
    elif RESERVED <= kind < SAME_WITH_ITEM_EXTENDED:
        fail_decoding(decoder.verifier, "reserved frame type")
    frame.stack = next_types(decoder, decoder.empty, items, method.max_stack)
    return delta


cdef void place_frame(Decoder* decoder, u32 bci) noexcept nogil:
    cdef Verifier* verifier = decoder.verifier
    if bci >= verifier.method.code.length or not verifier.places[bci].starts_instruction:
        fail_code(verifier, "Invalid stackmap specification.", "StackMapTable error: bad offset")
    cdef MapFrame* frame = <MapFrame*>carve(decoder, sizeof(MapFrame))
    decoder.frame.bci = bci
    frame[0] = decoder.frame
    verifier.places[bci].frame = frame


cdef public void decode_stack_map(Verifier* verifier, void* space) noexcept nogil:
    if verifier.method.stack_map.length == 0:
        return
    cdef Decoder decoder
    cdef u32 i, bci = 0
    decoder.verifier = verifier
    decoder.at = file_at(verifier.file, verifier.method.stack_map.offset)
    decoder.end = decoder.at + verifier.method.stack_map.length
    decoder.free = <char*>space
    decoder.empty = <TypeList*>carve(&decoder, sizeof(TypeList))
    decoder.frame.locals = decoder.empty
    decoder.frame.is_this_uninitialized = verifier.frame.is_this_uninitialized
    for i in range(verifier.frame.local_count):
        decoder.frame.locals = extend(&decoder, decoder.frame.locals, verifier.frame.locals[i])
    cdef u32 remaining = next_number(&decoder, 2)
    if remaining == 0:  # HotSpot reads no further
        return
    while remaining and decoder.at < decoder.end:
        bci += next_frame(&decoder)
        place_frame(&decoder, bci)
        bci += 1
        remaining -= 1
    if remaining or decoder.at < decoder.end:
        fail_decoding(verifier, "wrong attribute size")
