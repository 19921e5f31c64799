"""Recognises attributes, and parses those that classes and their members all may have."""

from libc.string cimport memcmp, strlen

from pyjvm.classfile.format cimport CONSTANT_UTF8, Span, text_at
from pyjvm.classfile.reader cimport (
    expect_bytes, next_index, next_span, next_u16, next_u32, reject_format,
)
from pyjvm.system.types cimport u16

cdef extern from * nogil:
    """
    #define KNOWN(name, since) {name, sizeof name - 1, since}
    static const struct KnownAttribute { const char *name; int length, since; }
    KNOWN_ATTRIBUTES[] = {
        KNOWN("Code", 45),
        KNOWN("LineNumberTable", 45),
        KNOWN("LocalVariableTable", 45),
        KNOWN("StackMapTable", 50),
        KNOWN("Signature", 49),
        KNOWN("Exceptions", 45),
        KNOWN("RuntimeVisibleAnnotations", 49),
        KNOWN("LocalVariableTypeTable", 49),
        KNOWN("ConstantValue", 45),
        KNOWN("MethodParameters", 45),
        KNOWN("SourceFile", 45),
        KNOWN("InnerClasses", 45),
        KNOWN("NestHost", 55),
        KNOWN("NestMembers", 55),
        KNOWN("BootstrapMethods", 51),
        KNOWN("EnclosingMethod", 49),
        KNOWN("Deprecated", 45),
        KNOWN("Synthetic", 45),
        KNOWN("Record", 60),
        KNOWN("PermittedSubclasses", 61),
        KNOWN("AnnotationDefault", 49),
        KNOWN("RuntimeVisibleParameterAnnotations", 49),
        KNOWN("RuntimeVisibleTypeAnnotations", 49),
        KNOWN("RuntimeInvisibleAnnotations", 49),
        KNOWN("RuntimeInvisibleParameterAnnotations", 49),
        KNOWN("RuntimeInvisibleTypeAnnotations", 49),
        KNOWN("SourceDebugExtension", 45),
    };

    /* By Owner. */
    static const struct Wording { const char *noun, *suffix, *bad_name, *bad_signature; }
    WORDINGS[] = {
        {"classfile", "", "Attribute name has bad constant pool index %u",
         "Wrong Signature attribute length %u"},
        {"field", " for field", "Invalid field attribute index %u",
         "Wrong size %u for field's Signature attribute"},
        {"method", " for method", "Invalid method attribute name index %u",
         "Invalid Signature attribute length %u"},
        {"", "", "Invalid code attribute name index %u", ""},
        {"", " for Record component", "Invalid Record attribute name index %u",
         "Invalid Signature attribute length %u in Record component"},
    };
    """
    struct KnownAttribute:
        const char* name
        int length
        int since
    struct Wording:
        const char* noun
        const char* suffix
        const char* bad_name
        const char* bad_signature
    const KnownAttribute* KNOWN_ATTRIBUTES
    const Wording* WORDINGS


cdef public const char* attribute_name(AttributeKind kind) noexcept nogil:
    return KNOWN_ATTRIBUTES[<int>kind].name


cdef public AttributeKind attribute_kind(const ClassFile* file, u32 name) noexcept nogil:
    cdef int kind, length = strlen(text_at(file, name))
    cdef const KnownAttribute* known
    for kind in range(<int>UNKNOWN_ATTRIBUTE):
        known = &KNOWN_ATTRIBUTES[kind]
        if known.length == length and memcmp(known.name, text_at(file, name), length) == 0:
            return <AttributeKind>kind if file.major >= known.since else UNKNOWN_ATTRIBUTE
    return UNKNOWN_ATTRIBUTE


cdef inline const Wording* wording_of(const Attributes* attributes) noexcept nogil:
    return &WORDINGS[<int>attributes.owner]


cdef public Attributes start_attributes(Parser* parser, Owner owner) noexcept nogil:
    cdef Attributes attributes
    attributes.owner = owner
    attributes.remaining = next_u16(parser)
    attributes.seen = attributes.length = 0
    attributes.kind = UNKNOWN_ATTRIBUTE
    return attributes


cdef public bint next_attribute(Parser* parser, Attributes* attributes) noexcept nogil:
    if attributes.remaining == 0:
        return False
    attributes.remaining -= 1
    expect_bytes(parser, 6)
    cdef u16 name = next_index(parser, CONSTANT_UTF8, wording_of(attributes).bad_name)
    attributes.kind = attribute_kind(parser.file, name)
    attributes.length = next_u32(parser)
    return True


cdef public void require_single(Parser* parser, Attributes* attributes) noexcept nogil:
    cdef AttributeKind kind = attributes.kind
    cdef const char* suffix = wording_of(attributes).suffix
    if has_seen(attributes, kind):
        if kind == CONSTANT_VALUE:
            reject_format(parser, "Duplicate ConstantValue attribute")
        if kind in (CODE, EXCEPTIONS, METHOD_PARAMETERS):
            suffix = ""
        reject_format(parser, "Multiple %s attributes%s", attribute_name(kind), suffix)
    attributes.seen |= 1 << kind


cdef u16 parse_signature(Parser* parser, Attributes* attributes) noexcept nogil:
    require_single(parser, attributes)
    if attributes.length != 2:
        reject_format(parser, wording_of(attributes).bad_signature, attributes.length)
    if attributes.owner == OF_CLASS:
        return next_index(
            parser, CONSTANT_UTF8, "Invalid constant pool index %u in Signature attribute"
        )
    return next_index(
        parser, CONSTANT_UTF8, "Invalid Signature attribute at constant pool index %u"
    )


cdef public void parse_common_attribute(
    Parser* parser, Attributes* attributes, Annotated* annotated
) noexcept nogil:
    cdef AttributeKind kind = attributes.kind
    if kind == SIGNATURE:
        annotated.signature = parse_signature(parser, attributes)
        return
    if kind in (ANNOTATIONS, TYPE_ANNOTATIONS, INVISIBLE_ANNOTATIONS, INVISIBLE_TYPE_ANNOTATIONS):
        require_single(parser, attributes)
    elif kind in (SYNTHETIC, DEPRECATED) and attributes.owner != OF_COMPONENT:
        if attributes.length:
            reject_format(
                parser, "Invalid %s %s attribute length %u",
                attribute_name(kind), wording_of(attributes).noun, attributes.length,
            )
        attributes.seen |= 1 << kind
    cdef Span body = next_span(parser, attributes.length)
    if kind == ANNOTATIONS:
        annotated.annotations = body
    elif kind == TYPE_ANNOTATIONS:
        annotated.type_annotations = body
