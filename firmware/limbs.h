/* Numbers as arrays of machine words, the lowest first. */
#pragma once

#include <stdint.h>

#include "pc_prime.h"

#if PC_LIMB_BITS == 64
typedef uint64_t pc_limb;
typedef int64_t pc_signed_limb;
__extension__ typedef unsigned __int128 pc_double_limb;
__extension__ typedef __int128 pc_signed_double_limb;
#else
typedef uint32_t pc_limb;
typedef int32_t pc_signed_limb;
typedef uint64_t pc_double_limb;
typedef int64_t pc_signed_double_limb;
#endif

/* Loops over limbs are short and hot. */
#define PC_UNROLL _Pragma("GCC unroll 24")

/* Hides a mask from the optimiser, which might otherwise turn its use into a branch. */
static inline pc_limb pc_opaque(pc_limb mask) {
    __asm__("" : "+r"(mask));
    return mask;
}

/* All ones if x is 0, and else 0. */
static inline pc_limb pc_zero_mask(pc_limb x) {
    return pc_opaque(((x | -x) >> (PC_LIMB_BITS - 1)) - 1);
}
