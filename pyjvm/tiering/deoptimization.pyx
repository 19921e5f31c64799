"""Deoptimisation and OSR. jit/metadata.py describes the words of an exit."""

from libc.stdlib cimport free
from libc.string cimport memcpy, memset, strcmp

from tiering_protocol cimport (
    LIMIT_BOXED, LIMIT_ELEMENTS, LIMIT_FRAME_SLOT, LIMIT_REFERENCE, LIMIT_STEP_BITS,
)

from pyjvm.heap.layout cimport (
    SHAPE_REFERENCE_ARRAY, Object, Shape, array_data, array_length, expand, field_address,
    load_element, shape_of,
)
from pyjvm.interpreter.entries cimport code_of
from pyjvm.interpreter.loop cimport run_frames
from pyjvm.runtime.allocation cimport new_array, new_instance
from pyjvm.runtime.arrays cimport copy_references
from pyjvm.runtime.classes cimport boot_class
from pyjvm.runtime.exceptions cimport take_pending
from pyjvm.runtime.frames cimport own_frame, pop_anchor, push_compiled_anchor
from pyjvm.runtime.members cimport field_named, static_named
from pyjvm.runtime.model cimport (
    Anchor, Class, Code, FrameHeader, Instruction, Method, header_of, store_reference,
)
from pyjvm.runtime.monitors cimport monitor_enter
from pyjvm.system.memory cimport allocate
from pyjvm.system.stacks cimport alloca
from pyjvm.system.types cimport i32, i64
from pyjvm.tiering.links cimport advance_links
from pyjvm.tiering.policy cimport note_closed_gate, note_deoptimization, note_failed_hoisting
from pyjvm.tiering.probes cimport method_fingerprint
from pyjvm.tiering.state cimport Replacement, words_of

cdef enum:
    BOX_LENGTH = -2  # as in jit/ir.py
    LEAST_CACHED = -128  # this and the next: JLS 5.1.7
    CACHED_LONGS = 256
    SPARE_STACK_SLACK = 8 << 10  # as above any frame_limit: the reserve, and a call's arguments

ctypedef u64 (*OsrEntry)(Thread* thread, Value* slots) noexcept nogil

cdef struct ExitFrame:
    i32 method
    i32 step

cdef struct ExitObject:
    i32 cls
    i32 length
    i32 locks

cdef struct ExitMove:
    i32 width
    i32 holder
    i32 position
    i32 source

cdef struct Exit:
    const u64* links
    bint is_hoisted
    i32 frame_count
    i32 object_count
    i32 move_count
    const ExitFrame* frames
    const ExitObject* objects
    const ExitMove* moves


cdef Exit read_exit(const Unit* unit, u32 offset) noexcept nogil:
    cdef const i32* words = words_of(unit.variant) + offset
    cdef Exit exit
    exit.links = unit.compiled.links
    exit.is_hoisted = words[0]
    exit.frame_count = words[1]
    exit.frames = <const ExitFrame*>(words + 2)
    words = <const i32*>(exit.frames + exit.frame_count)
    exit.object_count = words[0]
    exit.objects = <const ExitObject*>(words + 1)
    words = <const i32*>(exit.objects + exit.object_count)
    exit.move_count = words[0]
    exit.moves = <const ExitMove*>(words + 1)
    return exit


cdef Object* make_box(Thread* thread, Class* cls, u64 bits) noexcept nogil:
    """As `valueOf`, which there may be no stack to call. That has set up any cache it needed."""
    cdef bint is_long = strcmp(cls.name, "java/lang/Long") == 0
    cdef u64 index = (<i64>bits if is_long else <i64><i32>bits) - <i64>LEAST_CACHED
    cdef const char* holder = "java/lang/Long$LongCache"
    cdef Object* made
    if not is_long:
        holder = "java/lang/Integer$IntegerCache"
    if index < CACHED_LONGS or not is_long:
        made = <Object*>expand((<u32*>static_named(boot_class(thread, holder), "cache"))[0])
        if index < <u64>array_length(made):
            return load_element(made, index)
    made = new_instance(thread, cls)
    if made:
        memcpy(field_named(made, "value"), &bits, sizeof(i64) if is_long else sizeof(i32))
    return made


cdef u64 number_in_box(const Exit* exit, const u64* passed, int index) noexcept nogil:
    cdef int i
    for i in range(exit.move_count):
        if exit.moves[i].width == LIMIT_BOXED and exit.moves[i].holder == index:
            return passed[exit.moves[i].source]
    return 0


cdef Object* make_object(
    Thread* thread, const Exit* exit, const u64* passed, int index
) noexcept nogil:
    """The heap reports that it is full while it has a little to spare, so a second try may work."""
    cdef Class* cls = <Class*>expand(exit.links[exit.objects[index].cls])
    cdef i32 length = exit.objects[index].length
    cdef Object* made = NULL
    cdef int _
    for _ in range(2):
        if made == NULL and not thread.unwinding:
            thread.pending = NULL
            if length == BOX_LENGTH:
                made = make_box(thread, cls, number_in_box(exit, passed, index))
            else:
                made = new_instance(thread, cls) if length < 0 else new_array(thread, cls, length)
    return made


cdef bint make_objects(
    Thread* thread, const Exit* exit, const u64* passed, Object** objects
) noexcept nogil:
    cdef Object* thrown = take_pending(thread)
    cdef int i, _
    for i in range(exit.object_count):
        objects[i] = make_object(thread, exit, passed, i)
        if objects[i] == NULL:
            thread.pending = thread.pending if thread.pending else thrown
            return False
        for _ in range(exit.objects[i].locks):
            monitor_enter(thread, objects[i])
    thread.pending = thrown
    return True


cdef inline Code* code_at(Thread* thread, const Exit* exit, int frame) noexcept nogil:
    return code_of(thread.vm, <Method*>exit.links[exit.frames[frame].method])


cdef size_t size_of_frames(Thread* thread, const Exit* exit) noexcept nogil:
    """Or a little more. A method's `enter` has the size of its frame."""
    cdef size_t size = sizeof(FrameHeader)
    cdef int i
    for i in range(exit.frame_count):
        size += code_at(thread, exit, i).instructions[0].b
    return size


cdef Instruction* make_frames(
    Thread* thread, const Exit* exit, void* start, Value** frames
) noexcept nogil:
    """Gives where the newest goes on."""
    cdef Value* fp = <Value*>(<FrameHeader*>start + 1)
    cdef Instruction* pc = NULL
    cdef Code* code
    cdef int i
    for i in range(exit.frame_count):
        code = code_at(thread, exit, i)
        if pc:
            fp = <Value*>(<char*>fp + pc.a)
        memset(fp, 0, code.instructions[0].b)
        header_of(fp).code = code
        header_of(fp).caller = pc
        frames[i] = fp
        pc = &code.instructions[exit.frames[i].step]
    return pc


cdef void copy_elements(Thread* thread, Object* array, const Object* original) noexcept nogil:
    cdef const Shape* shape = shape_of(array)
    cdef size_t length = array_length(array)
    if shape.kind == SHAPE_REFERENCE_ARRAY:
        copy_references(thread, <u32*>array_data(array), <u32*>array_data(original), length)
    else:
        memcpy(array_data(array), array_data(original), length << shape.element_shift)


cdef void move_values(
    Thread* thread, const Exit* exit, const u64* passed, Object** objects, Value** frames
) noexcept nogil:
    cdef const ExitMove* move
    cdef u64 bits
    cdef int i
    for i in range(exit.move_count):
        move = &exit.moves[i]
        bits = passed[move.source] if move.source >= 0 else <u64>objects[~move.source]
        if move.width == LIMIT_FRAME_SLOT:
            frames[move.holder][move.position].bits = bits
        elif move.width == LIMIT_ELEMENTS:
            copy_elements(thread, objects[move.holder], <Object*>bits)
        elif move.width == LIMIT_REFERENCE:
            store_reference(thread, objects[move.holder], move.position, <Object*>bits)
        elif move.width != LIMIT_BOXED:
            memcpy(field_address(objects[move.holder], move.position), &bits, move.width)


cdef u64 run_exit(
    Thread* thread, const Exit* exit, const u64* passed, Object** objects, Replacement* replacement
) noexcept nogil:
    """Handlers must run even when the frame stack is full. The frames then get a block of their
    own, in which any call overflows."""
    cdef Value** frames = <Value**>alloca(exit.frame_count * sizeof(Value*))
    cdef size_t size = size_of_frames(thread, exit)
    cdef char* limit = thread.frame_limit
    cdef char* start = <char*>thread.anchor.free
    cdef void* spare = NULL
    if start + size > limit:
        spare = start = <char*>allocate(size + SPARE_STACK_SLACK)
        thread.frame_limit = start + size
    cdef Instruction* pc = make_frames(thread, exit, start, frames)
    move_values(thread, exit, passed, objects, frames)
    if replacement:  # which may read the first frame later
        free(replacement.spare_stack)
        replacement.spare_stack = spare
        replacement.rebuilt = frames[0]
    run_frames(thread, frames[0], frames[exit.frame_count - 1], pc)
    cdef u64 result = frames[0].bits
    thread.frame_limit = limit
    if not replacement:
        free(spare)
    return result


cdef u64 loop_of(const Exit* exit) noexcept nogil:
    cdef const ExitFrame* frame = &exit.frames[exit.frame_count - 1]
    return method_fingerprint(<Method*>exit.links[frame.method]) << LIMIT_STEP_BITS | frame.step


cdef public u64 deoptimize(
    Thread* thread, ModuleUnit* compiled, u32 offset, u64* passed, u32 closed_gate
) noexcept nogil:
    cdef Unit* unit = <Unit*>compiled.owner
    cdef Exit exit = read_exit(unit, offset)
    # On the stack, where the collector finds them. The last keeps the unit's class alive.
    cdef Object** objects = <Object**>alloca((exit.object_count + 1) * sizeof(Object*))
    cdef u64 result = 0
    cdef Anchor anchor
    objects[exit.object_count] = unit.method.owner.shape.mirror
    push_compiled_anchor(thread, &anchor, own_frame())
    if closed_gate:
        advance_links(thread, unit)  # these frames may take long, and others need not wait for that
    else:
        unit.deoptimizations += 1
    if exit.is_hoisted:
        note_failed_hoisting(thread.vm, unit, loop_of(&exit))
    if make_objects(thread, &exit, passed, objects):
        result = run_exit(
            thread, &exit, passed, objects,
            <Replacement*>thread.tiering if unit.variant.osr_step else NULL,
        )
        # Only now does the profile show what the code lacked.
        if closed_gate:
            note_closed_gate(thread, unit, closed_gate)
        else:
            note_deoptimization(thread, unit)
    pop_anchor(thread, &anchor)
    return result


cdef public void replace_frame(Thread* thread, Value* fp, Unit* unit) noexcept nogil:
    cdef Replacement* outer = <Replacement*>thread.tiering
    cdef Replacement replacement = Replacement(fp, unit, NULL)
    cdef Value* slots
    cdef u64 result = 0
    # A loop may leave and enter its OSR code without end, so that must not nest: the rebuilt
    # frame pretends to have finished, and the call further out takes its slots.
    if outer and outer.rebuilt == fp:
        outer.successor = unit
        return
    thread.anchor.pc = NULL
    thread.tiering = &replacement
    while replacement.successor:
        unit, slots = replacement.successor, replacement.rebuilt
        replacement.successor = NULL
        replacement.rebuilt = NULL
        result = (<OsrEntry>unit.compiled.code)(thread, slots)
    free(replacement.spare_stack)
    thread.tiering = outer
    fp.bits = result
