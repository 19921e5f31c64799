/* Types for values that may lie at any address. */
#pragma once
#include "types.h"

#define DEFINE_LOOSE(type) typedef type __attribute__((may_alias, aligned(1))) loose_##type;
DEFINE_LOOSE(u8) DEFINE_LOOSE(i8) DEFINE_LOOSE(u16) DEFINE_LOOSE(i16) DEFINE_LOOSE(u32)
DEFINE_LOOSE(i32) DEFINE_LOOSE(u64) DEFINE_LOOSE(i64) DEFINE_LOOSE(float) DEFINE_LOOSE(double)
#define LOOSE(type, base, offset) (*(loose_##type *)((u64)(base) + (offset)))
