"""Answers the probes of tiering/protocol.py that can be facts, for requests and for linking."""

from pyjvm.heap.layout cimport Object
from pyjvm.runtime.model cimport VM, Class, Field, Instruction, Method
from pyjvm.system.types cimport u32, u64

# False if there is no answer yet. Never collects, loads or initialises anything.
cdef extern bint ask_probe(VM* vm, int probe, u64 subject, u64 argument, u64* answer) noexcept nogil
cdef extern u64 class_fingerprint(Class* cls) noexcept nogil
cdef extern u64 method_fingerprint(Method* method) noexcept nogil
cdef extern int breadth_of(const Instruction* pc) noexcept nogil
# Whether it is linked, and waits for no class to be initialised.
cdef extern bint is_settled(const Instruction* pc) noexcept nogil
# What a virtual call selects for the class with that id, or NULL if that would take a search.
cdef extern Method* known_target(Method* resolved, u32 receiver) noexcept nogil
# The field of a linked access.
cdef extern Field* field_of_step(Method* method, u32 index) noexcept nogil
# NULL if no instance field is there.
cdef extern Field* field_at_offset(Class* cls, u32 offset) noexcept nogil
# As the FIELD probe gives it, without traits.
cdef extern u64 place_of_field(const Field* field) noexcept nogil
cdef extern bint is_boot_instance(const Object* obj, const char* class_name) noexcept nogil
