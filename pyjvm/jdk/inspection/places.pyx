"""It takes no lock of the VM's, so the world must be stopped, or the process be about to end."""

from operation_table cimport MODES, OPERATION_COUNT

from pyjvm.classfile.format cimport ACC_NATIVE
from pyjvm.interpreter.loop cimport loop_handlers
from pyjvm.system.containers cimport Vector
from pyjvm.system.types cimport u32
from pyjvm.template.stitcher cimport stitched_method_at
from pyjvm.tiering.log cimport level_name
from pyjvm.tiering.state cimport Unit, tiering_of

cdef extern from "<dlfcn.h>" nogil:
    ctypedef struct Dl_info:
        const char* dli_fname
        void* dli_fbase
    int dladdr(const void* address, Dl_info* found)


cdef bint is_in_loop(const void* address) noexcept nogil:
    """Whether it lies between two of the loop's cases."""
    cdef const void** cases = loop_handlers()
    cdef bint has_lower = False, has_higher = False
    cdef int i
    for i in range(<int>OPERATION_COUNT * <int>MODES):
        has_lower |= <size_t>cases[i] <= <size_t>address
        has_higher |= <size_t>cases[i] > <size_t>address
    return has_lower and has_higher


cdef const Unit* unit_at(VM* vm, const char* module, const char* address) noexcept nogil:
    """The last of the module's to start before the address."""
    cdef const Vector* units = &tiering_of(vm).units
    cdef const Unit* found = NULL
    cdef const Unit* unit
    cdef const char* start = module
    cdef u32 i
    for i in range(units.count):
        unit = <const Unit*>units.items[i]
        if start < <const char*>unit.compiled.code <= address:
            found, start = unit, <const char*>unit.compiled.code
    return found


cdef public Place place_of(VM* vm, const void* address) noexcept nogil:
    cdef Place place = Place(TIER_NATIVE, stitched_method_at(vm, address), NULL, 0)
    cdef const Unit* unit
    cdef Dl_info found
    if place.method:
        place.tier = TIER_STUBS
    elif is_in_loop(address):
        place.tier = TIER_LOOP
    elif dladdr(address, &found):
        place.file = found.dli_fname
        place.offset = <size_t>address - <size_t>found.dli_fbase
        unit = unit_at(vm, <const char*>found.dli_fbase, <const char*>address)
        if unit:
            place.tier, place.method = TIER_COMPILED, <Method*>unit.method
    return place


cdef public Tier tier_of_frame(const FrameCursor* cursor) noexcept nogil:
    cdef const Method* method = cursor.method
    if cursor.depth:
        return TIER_COMPILED
    if method.access & ACC_NATIVE or method.code == NULL:
        return TIER_NATIVE
    return TIER_STUBS if method.code.stitched else TIER_LOOP


cdef public const char* tier_name(VM* vm, Tier tier) noexcept nogil:
    if tier == TIER_NATIVE:
        return "native"
    if tier == TIER_LOOP:
        return "loop"
    return level_name(tiering_of(vm).level if tier == TIER_COMPILED else 0)
