/* What the rows of opcodes/operations.py and opcodes/intrinsics.py are written in.
 *
 * Stubs are cut out of object files, so nothing here may call a function by name or need a
 * floating-point constant in memory. */
#pragma once
#include "runtime.h"

#define CLASS(k) ((Class *)(k))
#define METHOD(id) ((Method *)expand(id))
#define ARGUMENT(offset) ((Value *)((char *)fp + (offset)))
#define LIBRARY(name) (t->vm->library.name)

/* Compiled methods define these first, to tell the C compiler what cannot alias. */
#ifndef FIELD
#define FIELD(type, object, offset) (*(type *)((char *)(object) + (offset)))
#define STATIC(type, address) (*(type *)(address))
#define ELEMENT(type, array, index) (((type *)((char *)(array) + ARRAY_DATA))[(u32)(index)])
#define LENGTH(array) (((Array *)(array))->length)
#define DECODE(compressed) ((Object *)expand(compressed))
#endif

#define DEFINE_RAW(type) typedef type __attribute__((may_alias)) raw_##type;
DEFINE_RAW(u8) DEFINE_RAW(i8) DEFINE_RAW(u16) DEFINE_RAW(i16) DEFINE_RAW(u32) DEFINE_RAW(i32)
DEFINE_RAW(i64) DEFINE_RAW(float) DEFINE_RAW(double)
#define RAW(type, base, offset) (*(raw_##type *)((u64)(base) + (offset)))

#include "routines.h"
#include "unaligned.h"

#define LOAD_VOLATILE(place) \
    ({ __typeof__(place) v_; __atomic_load(&(place), &v_, __ATOMIC_SEQ_CST); v_; })
#define STORE_VOLATILE(place, value) \
    ({ __typeof__(place) v_ = (value); __atomic_store(&(place), &v_, __ATOMIC_SEQ_CST); })

/* ---- Values as the 64 bits of a slot. The high half of an int or a float means nothing. */

INLINE u64 to_bits_I(i32 value) { return (u32)value; }
INLINE u64 to_bits_J(i64 value) { return value; }
INLINE u64 to_bits_F(float value) { return (u32)(Value){.f = value}.i; }
INLINE u64 to_bits_D(double value) { return (Value){.d = value}.bits; }
INLINE u64 to_bits_L(const Object *value) { return (u64)value; }
INLINE i32 from_bits_I(u64 bits) { return bits; }
INLINE i64 from_bits_J(u64 bits) { return bits; }
INLINE float from_bits_F(u64 bits) { return (Value){.i = bits}.f; }
INLINE double from_bits_D(u64 bits) { return (Value){.bits = bits}.d; }
INLINE Object *from_bits_L(u64 bits) { return (Object *)bits; }

/* ---- Arithmetic */

#ifdef NO_CONSTANT_POOL
/* Hides a value from the compiler, which would otherwise fetch a sign mask from memory. */
INLINE u64 opaque(u64 bits) { __asm__("" : "+r"(bits)); return bits; }
INLINE float negate_float(float a) { return from_bits_F(opaque(to_bits_F(a)) ^ 1u << 31); }
INLINE double negate_double(double a) { return from_bits_D(opaque(to_bits_D(a)) ^ 1ul << 63); }
INLINE double absolute_double(double a) { return from_bits_D(opaque(to_bits_D(a) << 1) >> 1); }
#else
INLINE float negate_float(float a) { return -a; }
INLINE double negate_double(double a) { return -a; }
INLINE double absolute_double(double a) { return __builtin_fabs(a); }
#endif

/* JVMS 2.8.3: too large gives the nearest extreme and NaN gives 0. In C both are undefined. */
#if defined(__x86_64__)
#define DEFINE_SATURATE(name, type, maximum, width) \
    INLINE type name(double a) { \
        type result; \
        __asm__("cvttsd2si %1, %0" : "=r"(result) : "x"(a)); \
        if (LIKELY(result != ~(type)maximum)) return result; \
        return a != a ? 0 : (i64)to_bits_D(a) < 0 ? result : maximum; \
    }
#else
#define DEFINE_SATURATE(name, type, maximum, width) \
    INLINE type name(double a) { \
        type result; \
        __asm__("fcvtzs %" width "0, %d1" : "=r"(result) : "w"(a)); \
        return result; \
    }
#endif
DEFINE_SATURATE(saturate_to_int, i32, __INT32_MAX__, "w")
DEFINE_SATURATE(saturate_to_long, i64, __INT64_MAX__, "x")

/* The lesser or greater of two numbers, or b if that is NaN. From `?:` gcc may make a branch. */
#if defined(__x86_64__)
#define DEFINE_PICK(name, type, builtin, better) \
    INLINE type name(type a, type b) { \
        typedef type Lanes __attribute__((vector_size(16))); \
        return builtin((Lanes){a}, (Lanes){b})[0]; \
    }
#else
#define DEFINE_PICK(name, type, builtin, better) \
    INLINE type name(type a, type b) { return a better b ? a : b; }
#endif
DEFINE_PICK(pick_min_F, float, __builtin_ia32_minss, <)
DEFINE_PICK(pick_max_F, float, __builtin_ia32_maxss, >)
DEFINE_PICK(pick_min_D, double, __builtin_ia32_minsd, <)
DEFINE_PICK(pick_max_D, double, __builtin_ia32_maxsd, >)

INLINE i32 count_bits(u64 a) {
#if defined(__POPCNT__) || defined(__aarch64__)
    return __builtin_popcountl(a);
#else
    a -= a >> 1 & 0x5555555555555555;
    a = (a & 0x3333333333333333) + (a >> 2 & 0x3333333333333333);
    return ((a + (a >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56;
#endif
}

/* Unlike C, Java gives NaN for 1 or -1 to a power that is not finite. */
INLINE double power(Thread *t, double a, double b) {
    int unit_base = to_bits_D(a) << 1 == 0x3FF0000000000000ul << 1;
    return unit_base && b - b != b - b ? b - b : LIBRARY(pow)(a, b);
}

/* ---- Control. A switch's table is described in interpreter/register_code.pxd. */

INLINE int has_room(Thread *t, Value *fp, u32 size) {
    return (char *)fp + size <= t->frame_limit && stack_pointer() > t->real_stack_limit;
}

INLINE i32 table_switch(i64 k, i32 key) {
    const i32 *table = (const i32 *)k;
    u32 index = (u32)key - table[2];
    return index < (u32)table[0] ? table[3 + 2 * (u64)index] : table[1];
}

INLINE i32 lookup_switch(i64 k, i32 key) {
    const i32 *table = (const i32 *)k, *pair = table + 2;
    if (!table[0]) return table[1];
    for (u64 count = table[0]; count > 1; count -= count / 2)
        if (pair[count & ~1ul] <= key) pair += count & ~1ul;
    return pair[0] == key ? pair[1] : table[1];
}

/* ---- Objects and arrays */

/* bastore serves boolean arrays too, and keeps only the lowest bit for those. */
INLINE i32 narrow_for(const Object *array, i32 value) {
    return value & (class_of(array)->component->primitive == 'Z' ? 1 : -1);
}

INLINE int is_plain_copy(Object *from, i32 start, Object *to, i32 at, i32 count) {
    return from && to && from->class_id == to->class_id
        && class_of(from)->shape.kind == SHAPE_PRIMITIVE_ARRAY && (start | at | count) >= 0
        && count <= LENGTH(from) - start && count <= LENGTH(to) - at;
}

INLINE void copy_elements(Thread *t, Object *from, i32 start, Object *to, i32 at, i32 count) {
    int shift = class_of(from)->shape.element_shift;
    LIBRARY(memmove)((char *)to + ARRAY_DATA + ((u64)at << shift),
                     (char *)from + ARRAY_DATA + ((u64)start << shift), (u64)count << shift);
}

/* An array is padded with zeros to a whole word. */
INLINE int same_bytes(Thread *t, const Object *a, const Object *b) {
    enum { WORTH_A_CALL = 32 };
    if (LENGTH(a) != LENGTH(b)) return 0;
    if (LENGTH(a) > WORTH_A_CALL) return ROUTINE(mismatch)(START(a), WHOLE(b), 0) < 0;
    for (i64 i = 0; i < LENGTH(a); i += 8)
        if (RAW(i64, a, ARRAY_DATA + i) != RAW(i64, b, ARRAY_DATA + i)) return 0;
    return 1;
}

INLINE Object *reference_at(const Object *a, u32 offset) { return expand(RAW(u32, a, offset)); }
INLINE i32 string_coder_of(Thread *t, Object *a) { return RAW(i8, a, t->vm->known.string_coder); }

INLINE i32 string_length_of(Thread *t, Object *a) {
    return LENGTH(reference_at(a, t->vm->known.string_value)) >> string_coder_of(t, a);
}

INLINE int equals_string(Thread *t, Object *a, Object *b) {
    u32 value = t->vm->known.string_value;
    return a == b || (b && b->class_id == a->class_id
        && string_coder_of(t, a) == string_coder_of(t, b)
        && same_bytes(t, reference_at(a, value), reference_at(b, value)));
}

INLINE i32 string_unit_of(Thread *t, Object *a, i32 index) {
    Object *bytes = reference_at(a, t->vm->known.string_value);
    return string_coder_of(t, a) ? ELEMENT(u16, bytes, index) : (u8)ELEMENT(i8, bytes, index);
}

/* ---- Calls. Each gives NULL if the runtime has to find the method. */

INLINE Method *profiled_target(const CallProfile *profile, u32 class_id) {
    if (LIKELY(load_acquire(&profile->classes[0]) == class_id)) return profile->targets[0];
    return load_acquire(&profile->classes[1]) == class_id ? profile->targets[1] : 0;
}

INLINE Method *append(const LinkedCall *call, Value *appendix) {
    appendix->p = call->appendix;
    return call->target;
}

INLINE Method *handle_target(Thread *t, const Object *handle) {
    const Known *known = &t->vm->known;
    return hidden_word(reference_at(reference_at(handle, known->handle_form), known->form_entry));
}
