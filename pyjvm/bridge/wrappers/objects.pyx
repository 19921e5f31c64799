"""The life of wrappers, and what Python code may ask about a class."""

cimport cython
from cpython.ref cimport Py_DECREF, Py_INCREF
from libc.string cimport memset, strlen

from pyjvm.bridge.machine.crossing cimport (
    call_python, enter_java, finish_java, frame_top, leave_java, start_java,
)
from pyjvm.bridge.wrappers.tables cimport (
    HOLD_LOST, HOLD_NEW, REMOVED, map_add, map_remove, tables_release, tables_start,
)
from pyjvm.classfile.format cimport (
    ACC_PUBLIC, ClassFile, class_name_at, file_at, read_u16, text_at,
)
from pyjvm.heap.layout cimport compress, expand
from pyjvm.runtime.boxing cimport box_class_name, boxed_type
from pyjvm.runtime.calls cimport call_static
from pyjvm.runtime.classes cimport array_class_of, boot_class, find_class, load_type, loader_of
from pyjvm.runtime.collection cimport keep_forever
from pyjvm.runtime.exceptions cimport take_pending
from pyjvm.runtime.members cimport declared_method, offset_of
from pyjvm.runtime.model cimport DISPLAY_DEPTH, Thread, class_of, is_subtype, mirrored_class
from pyjvm.system.types cimport u8

from pyjvm.bridge.errors import VMClosedError
from pyjvm.bridge.names import decode_text, encode_text, source_name

cdef extern from "Python.h":
    object PyType_GenericAlloc(PyTypeObject* cls, Py_ssize_t items)

cdef enum:
    INNER_CLASS_SIZE = 8  # JVMS 4.7.6: the inner class, the outer one, the name and the flags


cdef class Realm:
    """All that Python holds of one VM.

    build_class(info) makes the Python class of a Java class. convert(value, info) gives a wrapper,
    None, a str or a number for any other value. find_carrier(realm, error) gives the class of
    the Java exception that is to carry a Python one, the class String, and the message.
    """

    def __init__(self, Machine machine not None, build_class, convert, find_carrier):
        cdef Crossing crossing
        self.machine = machine
        self.build_class = build_class
        self.convert = convert
        self.find_carrier = find_carrier
        self.memo = {}
        self.converters = {}
        self.peers_of_callables = {}
        machine.realm = self
        enter_java(machine, &crossing, frame_top())
        try:
            tables_start(&self.tables, machine.vm)
            self.is_open = True
            for code in b"ZBCSIJFD":
                find_box(self, &crossing, code)
        finally:
            leave_java(&crossing)

    def __dealloc__(self):
        tables_release(&self.tables)

    def check_open(self):
        check_open(self)

    def find(self, str internal_name not None):
        """The class that the system class loader gives for a name."""
        cdef Crossing crossing
        cdef Class* cls = NULL
        cdef bytes text = encode_text(internal_name)
        cdef const char* name = text
        enter_java(self.machine, &crossing, frame_top())
        try:
            start_java(&crossing)
            cls = find_by_system_loader(crossing.thread, name)
            finish_java(&crossing)
            check_pending(self, &crossing)
            return info_for(self, cls)
        finally:
            leave_java(&crossing)

    def set_converter(self, ClassInfo info not None, converter):
        self.converters.pop(info, None)
        if converter is not None:
            self.converters[info] = converter
        for known in values_in(&self.tables.classes):
            choose_result(known)

    def live_exceptions(self):
        return [w for w in values_in(&self.tables.wrappers) if isinstance(w, JavaException)]

    def close(self):
        """Let go of everything. No Java code may be running, nor run again."""
        cdef u32 i
        if not self.is_open:
            return
        self.is_open = False
        self.weakened = None
        wrappers = values_in(&self.tables.wrappers)
        for wrapper in wrappers:
            unbind(handle_of(wrapper))
        held = [<object>self.tables.released.items[i] for i in range(self.tables.released.count)]
        self.tables.released.count = 0
        held += take_values(&self.tables.peers) + take_values(&self.tables.classes)
        for value in held:
            Py_DECREF(value)
        self.converters.clear()
        self.memo.clear()
        self.peers_of_callables.clear()


cdef int check_open(Realm realm) except -1:
    if not realm.is_open:
        raise VMClosedError("the VM is closed")
    return 0


cdef list values_in(Map* map):
    cdef list values = []  # appending runs no Python code, so the map stays as it is
    cdef u32 i
    for i in range(map.mask + 1):
        if map.entries[i].key > REMOVED and map.entries[i].value.ob_refcnt:
            values.append(<object>map.entries[i].value)
    return values


cdef list take_values(Map* map):
    values = values_in(map)
    memset(map.entries, 0, (map.mask + 1) * sizeof(Entry))
    map.count = map.used = 0
    return values


cdef int find_box(Realm realm, Crossing* crossing, char code) except -1:
    start_java(crossing)
    cdef Class* cls = boot_class(crossing.thread, box_class_name(code))
    finish_java(crossing)
    check_pending(realm, crossing)
    descriptor = b"(%c)L%s;" % (code, <bytes>cls.name)
    realm.boxes[code % CODES] = cls
    realm.box_makers[code % CODES] = declared_method(cls, "valueOf", descriptor)
    return 0


cdef Class* find_by_system_loader(Thread* thread, const char* name) noexcept nogil:
    cdef Object* loader = call_static(
        thread, "java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;").p
    return NULL if thread.pending else find_class(thread, loader_of(thread, loader), name)


cdef str decode_name(const char* text):
    try:
        return text[:strlen(text)].decode("utf-8")
    except UnicodeDecodeError:
        return decode_text(<bytes>text)


# ---- Classes

@cython.final
cdef class ClassInfo:
    """A Java class, array type or primitive type. There is one for each."""

    def __init__(self):
        raise TypeError("only a VM makes these")

    def __repr__(self):
        return f"<ClassInfo {self.name}>"

    @property
    def name(self):
        return source_name(self.internal_name)

    @property
    def code(self):
        """One of ZBCSIJFDV, or L for any reference."""
        return chr(self.type)

    @property
    def boxed_code(self):
        return chr(self.boxed) if self.boxed else None

    def is_subtype_of(self, ClassInfo other not None):
        return self is other or (self.realm is other.realm and other.id in self.ancestors)

    def accepts(self, str code not None):
        """Whether the box of a primitive type, or for T a String, is a subtype of this."""
        return self.accepted & code_bit(ord(code)) != 0

    @property
    def superclass(self):
        check_open(self.realm)
        return related(self, self.cls.superclass)

    @property
    def interfaces(self):
        check_open(self.realm)
        return [related(self, self.cls.interfaces[i]) for i in range(self.cls.interface_count)]

    @property
    def has_trusted_loader(self):
        check_open(self.realm)
        return self.cls.loader.trusted

    @property
    def nested_classes(self):
        """The internal name of each public member class, by its simple name."""
        check_open(self.realm)
        cdef const ClassFile* file = self.cls.file
        if file == NULL or file.inner_classes.offset == 0:
            return {}
        cdef const u8* table = file_at(file, file.inner_classes.offset)
        cdef const u8* entry
        cdef int i
        found = {}
        for i in range(read_u16(table)):
            entry = table + 2 + i * INNER_CLASS_SIZE
            if read_u16(entry + 2) and read_u16(entry + 4) and read_u16(entry + 6) & ACC_PUBLIC:
                if decode_name(class_name_at(file, read_u16(entry + 2))) == self.internal_name:
                    name = decode_name(text_at(file, read_u16(entry + 4)))
                    found[name] = decode_name(class_name_at(file, read_u16(entry)))
        return found

    def resolve(self, str descriptor not None):
        """The type that a field descriptor means in this class."""
        cdef Crossing crossing
        cdef Class* cls = NULL
        cdef bytes text = encode_text(descriptor)
        cdef const char* name = text
        enter_java(self.realm.machine, &crossing, frame_top())
        try:
            start_java(&crossing)
            cls = load_type(crossing.thread, self.cls.loader.names, name)
            finish_java(&crossing)
            check_pending(self.realm, &crossing)
            return info_for(self.realm, cls)
        finally:
            leave_java(&crossing)

    @property
    def array_type(self):
        cdef Crossing crossing
        cdef Class* cls = NULL
        if self.type == c'V':
            raise TypeError("there are no arrays of void")
        enter_java(self.realm.machine, &crossing, frame_top())
        try:
            start_java(&crossing)
            cls = array_class_of(crossing.thread, self.cls)
            finish_java(&crossing)
            check_pending(self.realm, &crossing)
            return info_for(self.realm, cls)
        finally:
            leave_java(&crossing)

    @property
    def mirror(self):
        """Its java.lang.Class."""
        cdef Crossing crossing
        cdef Object* mirror
        enter_java(self.realm.machine, &crossing, frame_top())
        try:
            mirror = self.cls.shape.mirror
            return wrapper_for(&crossing, info_for(self.realm, class_of(mirror)), mirror)
        finally:
            leave_java(&crossing)

    @property
    def python(self):
        """Its Python class."""
        if self.python_class is None:
            built = self.realm.build_class(self)
            if self.python_class is None:  # another thread may have been quicker
                self.python_class = built
        return self.python_class


cdef ClassInfo related(ClassInfo info, Class* cls):
    cdef Crossing crossing
    if cls == NULL:
        return None
    enter_java(info.realm.machine, &crossing, frame_top())
    try:
        return info_for(info.realm, cls)
    finally:
        leave_java(&crossing)


cdef frozenset ancestors_of(Class* cls):
    cdef u32* secondary = cls.secondaries
    ids = [cls.display[i] for i in range(<int>DISPLAY_DEPTH)]
    while secondary and secondary[0]:
        ids.append(secondary[0])
        secondary += 1
    return frozenset(ids)


cdef u32 accepted_by(Realm realm, Class* cls) noexcept:
    cdef u32 accepted = 0
    cdef int i
    for i in range(<int>CODES):
        if realm.boxes[i] and is_subtype(realm.boxes[i], cls):
            accepted |= code_bit(i)
    if is_subtype(realm.machine.vm.known.string_class, cls):
        accepted |= code_bit(STRING_CODE)
    return accepted


cdef int choose_result(ClassInfo info) except -1:
    """The converter of the most specific supertype applies; of unrelated ones, the latest."""
    cdef ClassInfo best = None, candidate
    for candidate in info.realm.converters:
        if info.is_subtype_of(candidate):
            if best is None or not best.is_subtype_of(candidate):
                best = candidate
    info.converter = info.realm.converters.get(best)
    if info.is_peer:
        info.result = AS_PYTHON_OBJECT
    elif best is not None:
        info.result = AS_CONVERTED
    elif info.internal_name == "java/lang/String":
        info.result = AS_STR
    else:
        info.result = AS_NUMBER if info.boxed else AS_WRAPPER
    return 0


cdef ClassInfo new_info(Realm realm, Class* cls):
    cdef ClassInfo info = ClassInfo.__new__(ClassInfo)
    info.cls = cls
    info.realm = realm
    info.internal_name = decode_name(cls.name)
    info.access = cls.access
    info.type = cls.primitive or c'L'
    info.id = cls.id
    info.memo = {}
    info.ancestors = frozenset() if cls.primitive else ancestors_of(cls)
    if not cls.primitive:
        info.boxed = boxed_type(cls)
        info.value_offset = offset_of(cls, "value") if info.boxed else 0
        info.accepted = accepted_by(realm, cls)
        info.is_throwable = is_subtype(cls, realm.machine.vm.known.throwable_class)
    if cls.component:
        info.component = info_for(realm, cls.component)
    choose_result(info)
    cdef Entry* entry = map_find(&realm.tables.classes, cls)  # a finalizer may have run meanwhile
    if entry:
        return <ClassInfo>entry.value
    keep_forever(realm.machine.vm, cls.shape.mirror)
    Py_INCREF(info)
    map_add(&realm.tables.classes, cls, <PyObject*>info)
    return info


cdef void mark_as_peer(ClassInfo info) noexcept:
    info.is_peer = True
    info.result = AS_PYTHON_OBJECT


cdef class ClassBase(type):
    """The storage of pyjvm.JavaClass."""


def info_of(cls):
    """The Java class behind a Python class, or None."""
    return (<ClassBase>cls).info if isinstance(cls, ClassBase) else None


def attach(ClassBase cls not None, ClassInfo info not None):
    """Tie a new Python class to a Java class. That of a peer has no other."""
    cls.info = info
    if info.is_peer:
        info.python_class = cls


def mirrored(mirror):
    """The class that a java.lang.Class stands for."""
    cdef ClassInfo info = info_of(type(mirror))
    if info is None or info.internal_name != "java/lang/Class":
        raise TypeError(f"expected a java.lang.Class, not {type(mirror).__name__}")
    return related(info, mirrored_class(reference_of(mirror)))


# ---- Wrappers

cdef class Instance:
    """The storage of all wrappers but exceptions."""

    def __dealloc__(self):
        unbind(&self.handle)


cdef class JavaException(Exception):
    """The base of java.lang.Throwable, and so of all that Java throws."""

    def __dealloc__(self):
        unbind(&self.handle)


cdef void bind(Realm realm, wrapper, Object* obj) noexcept:
    handle_of(wrapper)[0] = Handle(obj, &realm.tables.wrappers, compress(obj), True)
    map_add(&realm.tables.wrappers, obj, <PyObject*>wrapper)


cdef void unbind(Handle* handle) noexcept:
    cdef Entry* entry = map_find(handle.wrappers, expand(handle.key)) if handle.wrappers else NULL
    if entry:
        map_remove(handle.wrappers, entry)
    handle.object = NULL
    handle.wrappers = NULL


cdef inline object known_wrapper(Realm realm, Object* obj):
    if realm.weakened is not None:
        restore_weakened(realm)
    cdef Entry* entry = map_find(&realm.tables.wrappers, obj)
    if entry == NULL:
        return None
    if entry.value.ob_refcnt == 0:  # it is being freed, and a weak reference's callback runs
        unbind(handle_of(<object>entry.value))
        return None
    return <object>entry.value


def _python_class(ClassInfo info):
    return info.python


cdef object wrapper_for(Crossing* crossing, ClassInfo info, Object* obj):
    cdef PyObject* argument = <PyObject*>info
    wrapper = known_wrapper(info.realm, obj)
    if wrapper is not None:
        return wrapper
    if info.python_class is None:
        call_python(crossing, _python_class, &argument, 1)
    if info.is_throwable:
        fresh = JavaException.__new__(info.python_class)
    else:
        fresh = PyType_GenericAlloc(<PyTypeObject*>info.python_class, 0)
    wrapper = known_wrapper(info.realm, obj)  # Python code may have run meanwhile
    if wrapper is not None:
        return wrapper
    bind(info.realm, fresh, obj)
    return fresh


cdef int restore_weakened(Realm realm) except -1:
    cdef Handle* handle
    cdef Entry* entry
    weakened, realm.weakened = realm.weakened, None
    for wrapper in weakened:
        handle = handle_of(wrapper)
        entry = map_find(handle.wrappers, expand(handle.key))
        if entry.hold == HOLD_LOST:
            unbind(handle)
        else:
            entry.hold = HOLD_NEW
            handle.object = <Object*>expand(handle.key)
    realm.tables.has_weak_wrappers = False
    return 0


cdef Object* reference_slow(wrapper) except NULL:
    """The VM is closed, or cycles are being collected, or __init__ has not called Java's."""
    cdef Realm realm = (<ClassBase>type(wrapper)).info.realm
    cdef Handle* handle = handle_of(wrapper)
    cdef Crossing crossing
    check_open(realm)
    if not handle.was_constructed:
        wrapper._construct()
    enter_java(realm.machine, &crossing, frame_top())
    try:
        if realm.weakened is not None:
            restore_weakened(realm)
    finally:
        leave_java(&crossing)
    if handle.object == NULL:
        raise ReferenceError("the Java object has been collected")
    return handle.object


cdef object python_object_of(Realm realm, Object* peer):
    if realm.weakened is not None:
        restore_weakened(realm)
    cdef Entry* entry = map_find(&realm.tables.peers, peer)
    if entry == NULL:
        raise TypeError("a copy that Java made of a Python object has no Python side")
    return <object>entry.value


def _note_raised(exception):
    exception._note_raised()


cdef int raise_pending(Realm realm, Crossing* crossing) except -1:
    cdef Object* thrown = take_pending(crossing.thread)
    cdef ClassInfo info = info_for(realm, class_of(thrown))
    if info.is_peer:
        raise python_object_of(realm, thrown)
    exception = wrapper_for(crossing, info, thrown)
    cdef PyObject* argument = <PyObject*>exception
    call_python(crossing, _note_raised, &argument, 1)
    raise exception
