"""The slow paths of compiled code. Each pushes an anchor, so that its caller can be walked."""

from pyjvm.heap.layout cimport Object, Value, expand
from pyjvm.runtime.allocation cimport new_array, new_instance, new_multi_array
from pyjvm.runtime.arrays cimport array_copy
from pyjvm.runtime.calls cimport call_method, dispatch, has_stack_for
from pyjvm.runtime.frames cimport own_frame, pop_anchor, push_compiled_anchor
from pyjvm.runtime.model cimport Anchor, Class, Method, Thread, class_of
from pyjvm.runtime.monitors cimport monitor_enter, monitor_exit
from pyjvm.runtime.threads cimport poll_slow
from pyjvm.system.types cimport i32, u32, u64
from pyjvm.tiering.deoptimization cimport deoptimize
from pyjvm.tiering.linkage cimport ModuleUnit
from pyjvm.tiering.links cimport advance_links
from pyjvm.tiering.state cimport Unit

cdef enum:
    MISSES_PER_ADVANCE = 1000


cdef u64 advance(Thread* thread, ModuleUnit* compiled) noexcept nogil:
    cdef Anchor anchor
    push_compiled_anchor(thread, &anchor, own_frame())
    thread.budget = MISSES_PER_ADVANCE
    advance_links(thread, <Unit*>compiled.owner)
    pop_anchor(thread, &anchor)
    return 0


cdef u64 check_stack(Thread* thread) noexcept nogil:
    cdef Anchor anchor
    push_compiled_anchor(thread, &anchor, own_frame())
    if has_stack_for(thread, NULL):
        poll_slow(thread)
    pop_anchor(thread, &anchor)
    return 0


cdef u64 take_poll(Thread* thread) noexcept nogil:
    cdef Anchor anchor
    push_compiled_anchor(thread, &anchor, own_frame())
    poll_slow(thread)
    pop_anchor(thread, &anchor)
    return 0


cdef u64 lock(Thread* thread, Object* obj) noexcept nogil:
    cdef Anchor anchor
    push_compiled_anchor(thread, &anchor, own_frame())
    monitor_enter(thread, obj)
    pop_anchor(thread, &anchor)
    return 0


cdef u64 unlock(Thread* thread, Object* obj) noexcept nogil:
    cdef Anchor anchor
    push_compiled_anchor(thread, &anchor, own_frame())
    monitor_exit(thread, obj)
    pop_anchor(thread, &anchor)
    return 0


cdef Method* find_target(Thread* thread, Method* resolved, Object* receiver) noexcept nogil:
    cdef Anchor anchor
    push_compiled_anchor(thread, &anchor, own_frame())
    cdef Method* target = dispatch(thread, resolved, class_of(receiver))
    pop_anchor(thread, &anchor)
    return target


cdef Object* make_instance(Thread* thread, u32 cls) noexcept nogil:
    cdef Anchor anchor
    push_compiled_anchor(thread, &anchor, own_frame())
    cdef Object* made = new_instance(thread, <Class*>expand(cls))
    pop_anchor(thread, &anchor)
    return made


cdef Object* make_array(Thread* thread, u32 cls, i32 length) noexcept nogil:
    cdef Anchor anchor
    push_compiled_anchor(thread, &anchor, own_frame())
    cdef Object* made = new_array(thread, <Class*>expand(cls), length)
    pop_anchor(thread, &anchor)
    return made


cdef Object* make_multi_array(Thread* thread, u32 cls, int count, i32* lengths) noexcept nogil:
    cdef Anchor anchor
    push_compiled_anchor(thread, &anchor, own_frame())
    cdef Object* made = new_multi_array(thread, <Class*>expand(cls), count, lengths)
    pop_anchor(thread, &anchor)
    return made


cdef u64 copy_array(
    Thread* thread, Object* source, i32 start, Object* target, i32 at, i32 count
) noexcept nogil:
    cdef Method* method = thread.callee
    cdef Value arguments[5]
    cdef Anchor anchor
    push_compiled_anchor(thread, &anchor, own_frame())
    array_copy(thread, source, start, target, at, count)
    # A copy that fails can be repeated. The exception then has System.arraycopy in its trace.
    if thread.pending:
        thread.pending = NULL
        arguments[0].p, arguments[1].i, arguments[2].p = source, start, target
        arguments[3].i, arguments[4].i = at, count
        call_method(thread, method, arguments)
    pop_anchor(thread, &anchor)
    return 0


cdef public void fill_helpers(Helpers* helpers) noexcept nogil:
    helpers.deoptimize = deoptimize
    helpers.advance = advance
    helpers.check_stack = check_stack
    helpers.poll = take_poll
    helpers.lock = lock
    helpers.unlock = unlock
    helpers.dispatch = find_target
    helpers.new_instance = make_instance
    helpers.new_array = make_array
    helpers.new_multi_array = make_multi_array
    helpers.array_copy = copy_array
