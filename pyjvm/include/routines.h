/* What the rows of opcodes/routines.py are written in. */
#pragma once
#include "routines.gen.h"

#define ROUTINE(name) (((const Routines *)t->vm->library.routines)->name)
#define START(array) ((char *)(array) + ARRAY_DATA)
#define AT(type, array, index) ((type *)START(array) + (index))
/* Two arguments. */
#define WHOLE(array) START(array), LENGTH(array)

INLINE int spans(const Object *array, i32 start, i32 count) {
    return array && (start | count) >= 0 && count <= LENGTH(array) - start;
}

/* The same for the UTF-16 units in a byte[]. */
INLINE int spans_units(const Object *array, i32 start, i32 count) {
    return array && (start | count) >= 0 && count <= (LENGTH(array) >> 1) - start;
}

/* Not zero, subnormal, infinite or NaN. */
INLINE int is_normal(double a) { return ((Value){.d = a}.bits >> 52 & 0x7FF) - 1 < 0x7FE; }
