/* The heap's fast paths, shared by the runtime and by every tier. See heap/layout.pxd. */
#pragma once
#include "atomics.h"
#include "layout.gen.h"

INLINE void *expand(u32 compressed) { return (void *)((u64)compressed << REFERENCE_SHIFT); }
INLINE u32 compress(const void *address) { return (u32)((u64)address >> REFERENCE_SHIFT); }

/* A _Bool, since a store through a char could alias any field. */
INLINE void mark_card(Mutator *mutator, const void *address) {
    ((_Bool *)mutator->cards)[(u64)address >> CARD_SHIFT] = 1;
}

INLINE u64 array_size(u64 length, u32 element_shift) {
    return (ARRAY_DATA + (length << element_shift) + 7) & ~(u64)7;
}

INLINE int buffer_fits(Mutator *mutator, u64 size) {
    return (u64)mutator->top + size <= (u64)mutator->limit;
}

/* Another thread that is handed a new object must see its header. x86 keeps stores in order, and
 * the runtime reads headers only at safepoints or through a reference stored later. */
#if defined(__x86_64__)
#define publish_fence() ((void)0)
#else
#define publish_fence() __asm__ volatile("dmb ishst" ::: "memory")
#endif

/* The size must fit the buffer. */
INLINE Object *bump_allocate(Mutator *mutator, u32 class_id, u64 size) {
    Object *object = (Object *)mutator->top;
    mutator->top += size;
    object->class_id = class_id;
    return object;
}

INLINE Object *bump_instance(Mutator *mutator, u32 class_id, u64 size) {
    Object *object = bump_allocate(mutator, class_id, size);
    publish_fence();
    return object;
}

/* One of negative length never does. */
INLINE int array_fits(Mutator *mutator, u32 element_shift, i32 length) {
    return buffer_fits(mutator, array_size((u32)length, element_shift));
}

INLINE Object *bump_array(Mutator *mutator, u32 class_id, u32 element_shift, i32 length) {
    Object *array = bump_allocate(mutator, class_id, array_size((u32)length, element_shift));
    ((Array *)array)->length = length;
    release_fence();
    return array;
}
