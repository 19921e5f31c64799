/* The runtime's fast paths, shared by Cython and by every tier. See runtime/model.pxd. */
#pragma once
#include "model.gen.h"
#include "objects.h"

INLINE Class *class_of(const Object *object) { return expand(object->class_id); }
INLINE FrameHeader *header_of(Value *fp) { return (FrameHeader *)fp - 1; }

INLINE void *hidden_word(const Object *object) {
    return *(void *const *)((const char *)object + HIDDEN_WORD);
}

INLINE char *stack_pointer(void) {
    char *sp;
#if defined(__x86_64__)
    __asm__("mov %%rsp, %0" : "=r"(sp));
#else
    __asm__("mov %0, sp" : "=r"(sp));
#endif
    return sp;
}

INLINE u32 dispatch_hash(u32 class_id) { return class_id * 0x9E3779B1u >> 16; }

/* It holds 0, the only secondary that has this hash, or SEVERAL_SECONDARIES. */
INLINE u32 *secondary_slot(const Class *sub, u32 id) {
    return sub->secondaries - SECONDARY_SLOTS + dispatch_hash(id) % SECONDARY_SLOTS;
}

INLINE int has_secondary(const Class *sub, u32 id) {
    u32 found = *secondary_slot(sub, id);
    if (LIKELY(found != SEVERAL_SECONDARIES)) return found == id;
    for (const u32 *next = sub->secondaries; *next; next++)
        if (*next == id) return 1;
    return 0;
}

INLINE int is_subtype(const Class *sub, const Class *sup) {
    if (sub == sup || sub->display[sup->depth] == sup->id) return 1;
    return sup->depth == DISPLAY_DEPTH && has_secondary(sub, sup->id);
}

INLINE Object *superclass_mirror(const Object *mirror) {
    const Class *cls = hidden_word(mirror);
    int is_interface = cls->file && cls->access & ACC_INTERFACE;
    return cls->superclass && !is_interface ? cls->superclass->shape.mirror : 0;
}

INLINE int is_usable(const Thread *thread, const Class *cls) {
    return load_acquire(&cls->state) == CLASS_INITIALIZED || cls->initializer == thread;
}

/* The method that a receiver's class selects, or NULL if nobody has asked yet. */
INLINE Method *dispatch_lookup(const Method *resolved, u32 class_id) {
    const DispatchTable *table = load_acquire(&resolved->dispatch);
    const volatile u64 *entries = table->entries;
    for (u32 i = dispatch_hash(class_id);; i++) {
        u64 entry = entries[i & table->mask];
        if (LIKELY((u32)entry == class_id) || !entry) return expand(entry >> 32);
    }
}

/* Thin locks, uncontended. runtime/monitors.pyx does the rest. */
INLINE int try_lock(Thread *thread, Object *object) {
    u32 word = load_acquire(&object->word), locked = thread->thin_lock;
    if (UNLIKELY(word)) {
        if ((word & ~REENTRIES) != locked || (word & REENTRIES) == REENTRIES) return 0;
        locked = word + ONE_REENTRY;
    }
    return compare_and_set(&object->word, word, locked);
}

INLINE int try_unlock(Thread *thread, Object *object) {
    u32 word = load_acquire(&object->word);
    return (word & ~REENTRIES) == thread->thin_lock
        && compare_and_set(&object->word, word, word & REENTRIES ? word - ONE_REENTRY : 0);
}
