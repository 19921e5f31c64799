/* What the JIT's C is written in. Each unit's text is preceded by its index, UNIT. */
#pragma once

/* A struct type for each kind of place tells the C compiler that they cannot alias. */
#define DEFINE_PLACE(name, type) struct name { type value; };
#define DEFINE_FIELD(type, offset) DEFINE_PLACE(field_##type##_##offset, type)
#define FIELD(type, object, offset) \
    (((struct field_##type##_##offset *)((char *)(object) + (offset)))->value)
#define STATIC(type, address) (((struct static_##type *)(address))->value)
/* A counted loop's index has 64 bits. */
#define WIDENED(index) __builtin_choose_expr(sizeof(index) == 8, index, (u32)(index))
#define ELEMENT(type, array, index) \
    (((struct element_##type *)((char *)(array) + ARRAY_DATA))[WIDENED(index)].value)
#define LENGTH(array) (((Array *)(array))->length)
/* C may read a racy place again after checking what it held. It cannot see through this. */
#define DECODE(compressed) \
    ({ u64 bits_ = (compressed); __asm__("" : "+r"(bits_)); (Object *)(bits_ << REFERENCE_SHIFT); })

#include "types.h"
/* The usual hint means one time in ten, so code behind a row of checks would be taken for cold. */
#undef LIKELY
#undef UNLIKELY
#define CHANCE(condition, odds) __builtin_expect_with_probability(!!(condition), 1, odds)
#define LIKELY(condition) CHANCE(condition, 0.9999)
#define UNLIKELY(condition) CHANCE(condition, 0.0001)

#define DEFINE_PLACES(type) DEFINE_PLACE(static_##type, type) DEFINE_PLACE(element_##type, type)
DEFINE_PLACES(u8) DEFINE_PLACES(i8) DEFINE_PLACES(u16) DEFINE_PLACES(i16) DEFINE_PLACES(u32)
DEFINE_PLACES(i32) DEFINE_PLACES(i64) DEFINE_PLACES(float) DEFINE_PLACES(double)

#include "linkage.gen.h"
#include "semantics.h"

#define PASTE_(a, b) a##b
#define PASTE(a, b) PASTE_(a, b)
#define QUOTE_(text) #text
#define QUOTE(text) QUOTE_(text)
#define SELF PASTE(code_, UNIT)
#define LINK PASTE(links_, UNIT)
#define METHOD_CODE static __attribute__((noinline))
#define EXPORTED __attribute__((visibility("default")))
#define OUT_OF_LINE static __attribute__((noinline, pure, unused))
#define HELPER(name) (((const Helpers *)t->vm->compiled_helpers)->name)
#define KEEP(reference) __asm__ volatile("" :: "g"(reference))
#if defined(__clang__)
#define COLD
#else
#define COLD __attribute__((cold))
#endif

/* A return address belongs to the first marker at or after it. The first asm keeps the compiler
 * from merging two calls, and "R" keeps linkers from dropping the section. */
#define SITE(offset, call) ({ \
    __asm__ volatile("/* %c0 */" :: "i"(FIRST_SITE + offset)); \
    __auto_type result_ = call; \
    __asm__ volatile("1: .pushsection java_sites,\"aR\"; .balign 4; .long 1b-., %c0; .popsection" \
                     :: "i"(FIRST_SITE + offset)); \
    result_; })
#define SLOW(site, failed, call) { SITE(site, call); if (t->pending) failed }

#define ENTRY(method, ...) ((u64 (*)(__VA_ARGS__))(t->callee = (method))->compiled_entry)
/* Tests of words that other threads change. The C compiler would load each into a register first,
 * and would forget all of memory at an acquiring load, which x86 does not need. */
#if defined(__x86_64__)
#define COMPARE(flag, instruction, place, ...) ({ _Bool holds_; \
    __asm__ volatile(instruction : "=@cc" flag(holds_), ##__VA_ARGS__ : [word] "m"(place)); \
    holds_; })
#define IS_LINKED(slot) COMPARE("ne", "cmpq $0, %[word]", LINK[slot], "+m"(LINK))
#define IS_SET(place) COMPARE("ne", "cmpb $0, %[word]", place)
#define MUST_POLL() COMPARE("ne", "cmpl $0, %[word]", t->poll)
#define IS_STACK_LOW() COMPARE("be", "cmpq %[word], %%rsp", t->stack_limit)
#else
#define IS_LINKED(slot) __atomic_load_n(&LINK[slot], __ATOMIC_ACQUIRE)
#define IS_SET(place) (*(volatile u8 *)&(place))
#define MUST_POLL() (*(volatile u32 *)&t->poll)
#define IS_STACK_LOW() (stack_pointer() <= *(char *volatile *)&t->stack_limit)
#endif
#define IS_OPEN(slot) (IS_LINKED(slot) || (closed_gate = slot, 0))
#define DEOPTIMIZE(exit, passed) \
    return SITE(0, HELPER(deoptimize)(t, &pyjvm_units[UNIT], exit, passed, closed_gate))

#define CHECK_STACK(site) \
    if (UNLIKELY(IS_STACK_LOW())) \
        SLOW(site, return 0;, HELPER(check_stack)(t))

#define POLL(site, failed) \
    if (UNLIKELY(MUST_POLL())) SLOW(site, failed, HELPER(poll)(t))

#define SEEK_RECEIVER(slot, site, failed) \
    if (UNLIKELY(!LINK[slot]) && --t->budget < 0) \
        SLOW(site, failed, HELPER(advance)(t, &pyjvm_units[UNIT]))

#define MONITOR(action, object, site, failed) \
    if (UNLIKELY(!try_##action(t, object))) SLOW(site, failed, HELPER(action)(t, object))

#define DISPATCH(result, resolved, receiver, site, failed) \
    result = dispatch_lookup(resolved, (receiver)->class_id); \
    if (UNLIKELY(!result)) SLOW(site, failed, result = HELPER(dispatch)(t, resolved, receiver))

#define NEW(result, id, size, site, failed) \
    if (LIKELY(buffer_fits(&t->mutator, size))) result = bump_instance(&t->mutator, id, size); \
    else SLOW(site, failed, result = HELPER(new_instance)(t, id))

#define NEW_ARRAY(result, id, shift, count, site, failed) \
    if (LIKELY(array_fits(&t->mutator, shift, count))) \
        result = bump_array(&t->mutator, id, shift, count); \
    else SLOW(site, failed, result = HELPER(new_array)(t, id, count))

#define ARRAY_MEMORY(name, count, shift) u64 name[(ARRAY_DATA + ((count) << (shift)) + 7) / 8]
/* The asms hide what the memory was declared as. */
#define STACK_ARRAY(memory, id, count) ({ \
    Object *array_ = (Object *)memory; \
    __asm__ volatile("" ::: "memory"); \
    __builtin_memset(memory, 0, sizeof memory); \
    __asm__ volatile("" : "+r"(array_) :: "memory"); \
    array_->class_id = id; \
    LENGTH(array_) = count; \
    array_; })

#define NEW_MULTI_ARRAY(result, id, site, failed, ...) { \
    i32 lengths_[] = {__VA_ARGS__}; \
    SLOW(site, failed, result = HELPER(new_multi_array)(t, id, sizeof lengths_ / 4, lengths_)) }

/* Most copies are short, and memmove would branch on their length. A mask needs no branch. */
#if defined(__AVX512BW__) && defined(__AVX512VL__) && defined(__BMI2__)
INLINE int copy_short(void *target, const void *source, u64 size) {
    enum { VECTOR_SIZE = 32 };
    if (size > VECTOR_SIZE) return 0;
    __asm__ volatile("kmovd %2, %%k1; vmovdqu8 (%1), %%ymm16%{%%k1%}%{z%};"
                     "vmovdqu8 %%ymm16, (%0)%{%%k1%}"
                     :: "r"(target), "r"(source), "r"((u32)((1ul << size) - 1))
                     : "k1", "xmm16", "memory");
    return 1;
}
#else
#define copy_short(target, source, size) 0
#endif

INLINE void mark_clean_card(Mutator *mutator, const void *address) {
    _Bool is_dirty = ((_Bool *)mutator->cards)[(u64)address >> CARD_SHIFT];
    if (CHANCE(!is_dirty, 0.1)) mark_card(mutator, address);
}

/* False if the runtime has to copy, or to throw. */
INLINE int try_copy(Thread *t, Object *from, i32 start, Object *to, i32 at, i32 count) {
    if (UNLIKELY(!from || !to || from->class_id != to->class_id)) return 0;
    const Shape *shape = &class_of(to)->shape;
    int is_primitive = shape->kind == SHAPE_PRIMITIVE_ARRAY;
    if (UNLIKELY(!is_primitive && shape->kind != SHAPE_REFERENCE_ARRAY)) return 0;
    if (UNLIKELY(!spans(from, start, count) || !spans(to, at, count))) return 0;
    u64 size = (u64)count << shape->element_shift;
    char *source = START(from) + ((u64)start << shape->element_shift);
    char *target = START(to) + ((u64)at << shape->element_shift);
    if (!copy_short(target, source, size)) {
        if (is_primitive) LIBRARY(memmove)(target, source, size);
        return is_primitive;
    }
    if (!is_primitive && size) {
        mark_card(&t->mutator, target);
        mark_card(&t->mutator, target + size - 1);
    }
    return 1;
}

/* NULL unless it is an array whose copy fits the buffer. The copy is young, and needs no cards. */
INLINE Object *try_clone(Thread *t, Object *original) {
    const Class *cls = class_of(original);
    u32 shift = cls->shape.element_shift;
    if (!cls->component || UNLIKELY(!array_fits(&t->mutator, shift, LENGTH(original)))) return 0;
    Object *copy = bump_array(&t->mutator, cls->id, shift, LENGTH(original));
    u64 size = (u64)LENGTH(original) << shift;
    if (!copy_short(START(copy), START(original), size))
        LIBRARY(memmove)(START(copy), START(original), size);
    release_fence();
    return copy;
}

#define ARRAY_COPY(method, site, failed, ...) \
    if (!try_copy(t, __VA_ARGS__)) \
        SLOW(site, failed, (t->callee = (Method *)(method), HELPER(array_copy)(t, __VA_ARGS__)))

#define IS_OVERRIDDEN(method) IS_SET(((Method *)(method))->overridden)
#define STRING_UNIT(bytes, coder, index) \
    (CHANCE(coder, 0.1) ? RAW(u16, bytes, ARRAY_DATA + 2 * (u64)(u32)(index)) \
                        : (u8)ELEMENT(i8, bytes, index))

/* The identity hash, or 0 if it is not in the header. */
INLINE i32 header_hash(const Object *object) {
    u32 word = LIKELY(object) ? *(const volatile u32 *)&object->word : 0;
    return (word & WORD_STATE) == WORD_UNLOCKED ? word >> WORD_SHIFT : 0;
}

INLINE Method *downcall_target(Thread *t, const Object *entry_point) {
    return (Method *)RAW(i64, entry_point, t->vm->known.native_entry);
}

/* For -XX:+DeoptimizeRandom: true one time in 256. */
static __attribute__((noinline, unused)) int is_chosen(Thread *t) {
    u32 next = t->random * 1664525 + 1013904223;
    t->random = next ? next : 1;
    return next >> 24 == 0;
}

OUT_OF_LINE int implements_slow(const Class *cls, u32 id) { return has_secondary(cls, id); }
INLINE int implements(const Class *cls, u32 id) {
    u32 found = *secondary_slot(cls, id);
    return found == id || (UNLIKELY(found == SEVERAL_SECONDARIES) && implements_slow(cls, id));
}
OUT_OF_LINE int is_subtype_slow(const Class *sub, const Class *sup) { return is_subtype(sub, sup); }

#define IS_A(object, id, depth) \
    ((depth) > DISPLAY_DEPTH ? (object)->class_id == (u32)(id) \
     : (depth) < DISPLAY_DEPTH ? class_of(object)->display[depth] == (u32)(id) \
     : implements(class_of(object), id))

INLINE int is_storable(const Object *array, const Object *value) {
    const Class *component = class_of(array)->component;
    return LIKELY(class_of(value)->display[component->depth] == component->id)
        || is_subtype_slow(class_of(value), component);
}

/* The little of Python.h that an extension module without members needs. The header itself
 * would take longer to compile than most methods do. */
struct PyModuleDef {
    i64 reference_count;
    void *type, *initialize, *index, *copy;
    const char *name, *documentation;
    i64 size;
    void *methods, *slots, *traverse, *clear, *free;
};
EXPORTED __attribute__((weak)) void *PyModuleDef_Init(struct PyModuleDef *definition);

extern const SiteMarker __start_java_sites[] __attribute__((weak, visibility("hidden")));
extern const SiteMarker __stop_java_sites[] __attribute__((weak, visibility("hidden")));
extern __attribute__((visibility("hidden"))) ModuleUnit pyjvm_units[];

#define DEFINE_MODULE(...) \
    ModuleUnit pyjvm_units[] = {__VA_ARGS__}; \
    EXPORTED ModuleTable pyjvm_module = {__start_java_sites, __stop_java_sites, pyjvm_units}; \
    EXPORTED void *PASTE(PyInit_, MODULE_NAME)(void) { \
        static struct PyModuleDef definition = {.reference_count = 1, .name = QUOTE(MODULE_NAME)}; \
        return PyModuleDef_Init(&definition); \
    }
