"""Primitive values in memory, in boxes, and widened."""

from libc.string cimport strchr, strcmp

from pyjvm.runtime.allocation cimport new_instance
from pyjvm.runtime.classes cimport boot_class
from pyjvm.runtime.members cimport field_named
from pyjvm.runtime.model cimport class_of, is_instance
from pyjvm.system.types cimport i8, i16, i32, i64, u16, u64


cdef public Value read_value(const void* address, char type) noexcept nogil:
    cdef Value value
    value.bits = 0
    if type in b"ZB":
        value.i = (<const i8*>address)[0]
    elif type == c'C':
        value.i = (<const u16*>address)[0]
    elif type == c'S':
        value.i = (<const i16*>address)[0]
    elif type in b"IF":
        value.i = (<const i32*>address)[0]
    else:
        value.bits = (<const u64*>address)[0]
    return value


cdef public void write_value(void* address, char type, Value value) noexcept nogil:
    if type in b"ZB":
        (<i8*>address)[0] = <i8>(value.i & 1 if type == c'Z' else value.i)
    elif type in b"CS":
        (<i16*>address)[0] = <i16>value.i
    elif type in b"IF":
        (<i32*>address)[0] = value.i
    else:
        (<u64*>address)[0] = value.bits


cdef public const char* box_class_name(char type) noexcept nogil:
    if type == c'Z':
        return "java/lang/Boolean"
    if type == c'B':
        return "java/lang/Byte"
    if type == c'C':
        return "java/lang/Character"
    if type == c'S':
        return "java/lang/Short"
    if type == c'I':
        return "java/lang/Integer"
    if type == c'J':
        return "java/lang/Long"
    if type == c'F':
        return "java/lang/Float"
    return "java/lang/Double"


cdef public char boxed_type(const Class* cls) noexcept nogil:
    cdef const char* type = "IJDZCFBS"
    if cls.loader.object != NULL:
        return 0
    while type[0] and strcmp(cls.name, box_class_name(type[0])) != 0:
        type += 1
    return type[0]


cdef public Object* box(Thread* thread, char type, Value value) noexcept nogil:
    if type in b"LV":
        return value.p if type == c'L' else NULL
    cdef Class* cls = boot_class(thread, box_class_name(type))
    cdef Object* obj = new_instance(thread, cls) if cls else NULL
    if obj:
        write_value(field_named(obj, "value"), type, value)
    return obj


cdef public char unbox(Object* obj, Value* value) noexcept nogil:
    cdef char type = boxed_type(class_of(obj)) if obj else 0
    if type:
        value[0] = read_value(field_named(obj, "value"), type)
    return type


cdef public bint can_widen(char source, char target) noexcept nogil:
    if source == target:
        return True
    if source not in b"BSCIJF" or target not in b"SIJFD":
        return False
    cdef const char* ascending = "BSIJFD"
    return strchr(ascending, target) > strchr(ascending, c'S' if source == c'C' else source)


cdef public bint widen(Value* value, char source, char target) noexcept nogil:
    if source == target or not can_widen(source, target):
        return source == target
    cdef Value old = value[0]
    if source == c'F':
        value.d = old.f
        return True
    cdef i64 number = old.l if source == c'J' else old.i
    if target == c'J':
        value.bits = number
    elif target == c'F':
        value.f = <float>number
    elif target == c'D':
        value.d = <double>number
    return True


cdef public bint fit_value(Class* type, Object* given, Value* value) noexcept nogil:
    if type.primitive:
        return widen(value, unbox(given, value), type.primitive)
    value.p = given
    return given == NULL or is_instance(given, type)
