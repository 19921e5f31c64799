"""Casting, boxing, unboxing and widening in the classes of lambdas."""

from bytecodes cimport (
    BC_CHECKCAST,
    BC_F2D,
    BC_I2D,
    BC_I2F,
    BC_I2L,
    BC_INVOKESTATIC,
    BC_INVOKEVIRTUAL,
    BC_L2D,
    BC_L2F,
)
from libc.string cimport strcmp

from pyjvm.runtime.boxing cimport box_class_name, boxed_type, can_widen
from pyjvm.runtime.classes cimport load_class
from pyjvm.runtime.model cimport is_subtype
from pyjvm.runtime.sites.writer cimport emit, emit_call, emit_class, written


cdef public bint is_adaptable(
    Thread* thread, Class* source, Class* target, bint strict
) noexcept nogil:
    if target.primitive:
        if source.primitive or boxed_type(source):
            return can_widen(source.primitive or boxed_type(source), target.primitive)
        return not strict
    if source.primitive:
        source = load_class(thread, thread.vm.boot_loader, box_class_name(source.primitive))
        return source != NULL and is_subtype(source, target)
    return not strict or is_subtype(source, target)


cdef void emit_widening(ClassWriter* writer, char source, char target) noexcept nogil:
    if source == target or target not in b"JFD":
        return
    if source == c'F':
        emit(writer, BC_F2D)
    elif source == c'J':
        emit(writer, BC_L2F if target == c'F' else BC_L2D)
    else:
        emit(writer, BC_I2L if target == c'J' else BC_I2F if target == c'F' else BC_I2D)


cdef public void emit_boxing(ClassWriter* writer, char type) noexcept nogil:
    cdef const char* box = box_class_name(type)
    emit_call(writer, BC_INVOKESTATIC, box, "valueOf", written(writer, "(%c)L%s;", type, box))


cdef void emit_unboxing(ClassWriter* writer, Class* source, Class* target) noexcept nogil:
    """Any Number will do for a numeric type."""
    cdef bint is_character = boxed_type(source) == c'C'
    cdef char type = c'C' if is_character else target.primitive
    cdef const char* owner = "java/lang/Number"
    if type in b"CZ":
        owner = box_class_name(type)
    if not boxed_type(source):
        emit_class(writer, BC_CHECKCAST, owner)
    emit_call(
        writer, BC_INVOKEVIRTUAL, owner,
        written(writer, "%sValue", <const char*>"char" if is_character else target.name),
        written(writer, "()%c", type),
    )
    emit_widening(writer, type, target.primitive)


cdef public void emit_conversion(ClassWriter* writer, Class* source, Class* target) noexcept nogil:
    if source.primitive and target.primitive:
        emit_widening(writer, source.primitive, target.primitive)
    elif source.primitive:
        emit_boxing(writer, source.primitive)
    elif target.primitive:
        emit_unboxing(writer, source, target)
    elif source != target and strcmp(target.name, "java/lang/Object") != 0:
        emit_class(writer, BC_CHECKCAST, target.name)
