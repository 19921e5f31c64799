"""Java fields as Python descriptors."""

cimport cython

from pyjvm.bridge.machine.crossing cimport (
    Crossing, enter_java, finish_java, frame_top, leave_java, start_java,
)
from pyjvm.bridge.wrappers.objects cimport (
    ClassInfo, check_open, check_pending, decode_name, is_wrapper, reference_of,
)
from pyjvm.bridge.wrappers.values cimport load, store
from pyjvm.classfile.format cimport ACC_FINAL, ACC_STATIC, ACC_VOLATILE
from pyjvm.heap.layout cimport Object
from pyjvm.runtime.initialization cimport initialize_class
from pyjvm.runtime.model cimport CLASS_INITIALIZED, Field, class_of, is_subtype, static_base
from pyjvm.system.atomics cimport full_fence
from pyjvm.system.types cimport UNLIKELY

from pyjvm.bridge.names import describe_field


@cython.final
cdef class JavaField:
    cdef Field* field  # valid while the realm is open
    cdef ClassInfo owner
    cdef ClassInfo type
    cdef readonly str name
    cdef readonly int access
    cdef str descriptor

    def __init__(self):
        raise TypeError("only a VM makes these")

    def __repr__(self):
        return f"<Java field {self.owner.name}.{self.name}>"

    @property
    def __doc__(self):
        return describe_field(self.name, self.descriptor, self.access)

    def __get__(self, instance, cls):
        if instance is None and not self.access & ACC_STATIC:
            return self
        cdef Object* base = base_of(self, instance)
        if UNLIKELY(self.access & ACC_VOLATILE):
            full_fence()
        value = load(self.owner.realm, self.field.type, base, self.field.offset)
        if UNLIKELY(self.access & ACC_VOLATILE):
            full_fence()
        return value

    def __set__(self, instance, value):
        if self.access & ACC_FINAL:
            raise AttributeError(f"{self.owner.name}.{self.name} is final")
        if self.type is None:
            self.type = self.owner.resolve(self.descriptor)
        cdef Object* base = base_of(self, instance)
        full_fence()
        store(self.type, base, self.field.offset, value)
        full_fence()

    def __delete__(self, instance):
        raise AttributeError(f"{self.owner.name}.{self.name} cannot be deleted")


cdef int initialize(ClassInfo info) except -1:
    cdef Crossing crossing
    enter_java(info.realm.machine, &crossing, frame_top())
    try:
        start_java(&crossing)
        initialize_class(crossing.thread, info.cls)
        finish_java(&crossing)
        return check_pending(info.realm, &crossing)
    finally:
        leave_java(&crossing)


cdef inline Object* base_of(JavaField self, instance) except NULL:
    if UNLIKELY(not self.owner.realm.is_open):
        check_open(self.owner.realm)
    if self.access & ACC_STATIC:
        if self.owner.cls.state != CLASS_INITIALIZED:
            initialize(self.owner)
        return static_base(self.field)
    cdef Object* obj = reference_of(instance) if is_wrapper(instance) else NULL
    if UNLIKELY(obj == NULL or not is_subtype(class_of(obj), self.owner.cls)):
        raise TypeError(f"{type(instance).__name__} has no field {self.owner.name}.{self.name}")
    return obj


cdef JavaField new_field(ClassInfo owner, Field* field):
    cdef JavaField made = JavaField.__new__(JavaField)
    made.field = field
    made.owner = owner
    made.name = decode_name(field.name)
    made.descriptor = decode_name(field.descriptor)
    made.access = field.access
    return made


def declared_fields(ClassInfo info not None):
    if "fields" not in info.memo:
        check_open(info.realm)
        info.memo["fields"] = [
            new_field(info, &info.cls.fields[i]) for i in range(info.cls.field_count)]
    return info.memo["fields"]
