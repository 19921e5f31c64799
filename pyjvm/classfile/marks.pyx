"""Scans annotations for those that the VM obeys. Malformed ones end the scan, with no error."""

from libc.string cimport strcmp

from pyjvm.classfile.format cimport CONSTANT_UTF8, file_at, read_u16, text_at
from pyjvm.classfile.reader cimport tag_at
from pyjvm.system.types cimport u8, u32

cdef extern from "format.gen.h" nogil:
    """
    static const struct KnownMark { const char *descriptor; int mark; } KNOWN_MARKS[] = {
        {"Ljdk/internal/vm/annotation/ForceInline;", MARK_FORCE_INLINE},
        {"Ljdk/internal/vm/annotation/Stable;", MARK_STABLE},
        {"Ljdk/internal/vm/annotation/Hidden;", MARK_HIDDEN},
        {"Ljava/lang/invoke/LambdaForm$Compiled;", MARK_LAMBDA_FORM},
        {"Ljdk/internal/reflect/CallerSensitive;", MARK_CALLER_SENSITIVE},
        {"Ljdk/internal/misc/ScopedMemoryAccess$Scoped;", MARK_SCOPED},
        {"Ljdk/internal/vm/annotation/DontInline;", MARK_DONT_INLINE},
        {"Ljdk/internal/vm/annotation/ChangesCurrentThread;", MARK_CHANGES_CURRENT_THREAD},
        {"Ljdk/internal/vm/annotation/ReservedStackAccess;", MARK_RESERVED_STACK},
        {0, 0},
    };
    """
    struct KnownMark:
        const char* descriptor
        int mark
    const KnownMark* KNOWN_MARKS

cdef enum:
    MAX_NESTING = 16

cdef struct Scan:
    const u8* at
    const u8* end


cdef u32 take(Scan* scan, int size) noexcept nogil:
    """A number of one or two bytes; 0 past the end."""
    if scan.end - scan.at < size:
        scan.at = scan.end
        return 0
    scan.at += size
    return scan.at[-1] if size == 1 else read_u16(scan.at - 2)


cdef void skip_values(Scan* scan, bint are_named, int depth) noexcept nogil:
    """Skips a count and that many element values (JVMS 4.7.16.1)."""
    cdef u32 tag, count = take(scan, 2)
    if depth > MAX_NESTING:
        scan.at = scan.end
    while count and scan.at < scan.end:
        count -= 1
        if are_named:
            take(scan, 2)
        tag = take(scan, 1)
        if tag != c'[':
            take(scan, 2)
        if tag == c'e':
            take(scan, 2)
        elif tag == c'[' or tag == c'@':
            skip_values(scan, tag == c'@', depth + 1)


cdef u16 mark_named(const char* descriptor) noexcept nogil:
    cdef const KnownMark* known = KNOWN_MARKS
    while known.descriptor and strcmp(known.descriptor, descriptor):
        known += 1
    return known.mark


cdef public u16 annotation_marks(const ClassFile* file, Span annotations) noexcept nogil:
    cdef Scan scan
    scan.at = file_at(file, annotations.offset)
    scan.end = scan.at + annotations.length
    cdef u16 marks = 0
    cdef u32 descriptor
    for _ in range(take(&scan, 2)):
        descriptor = take(&scan, 2)
        if tag_at(file, descriptor) != CONSTANT_UTF8:
            break
        marks |= mark_named(text_at(file, descriptor))
        skip_values(&scan, True, 0)
    return marks
