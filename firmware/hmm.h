/* Hybrid modular multiplication (Fan et al.) for 64-bit CPUs, where p is a quartic in t = 2^63 + s.
 *
 * An element x is the five signed coefficients of x * t^4 as a polynomial in t. The low four are
 * at most 2^62 + 2^32 in magnitude, and the top one at most 18, which is half of p's. Every
 * function takes and gives elements within those bounds, for any |s| < 2^15. */
#pragma once

#include "field.h"

enum { PC_HMM_TOP = 4, PC_HMM_RADIX_BITS = 63 };

_Static_assert(PC_LIMB_BITS == 64 && PC_LIMBS == PC_HMM_TOP + 1, "HMM takes five limbs of 64 bits");

#define PC_HMM_INLINE __attribute__((always_inline)) static inline

/* A polynomial whose coefficients have outgrown an element's. */
typedef struct {
    pc_signed_double_limb low[PC_HMM_TOP];
    pc_signed_limb top;
} pc_hmm_sum;

static const pc_signed_limb pc_hmm_polynomial[PC_LIMBS] = {PC_HMM_POLYNOMIAL};

/* `out` may be an operand. */
void pc_hmm_product(pc_limb *out, const pc_limb *a, const pc_limb *b);

PC_HMM_INLINE void pc_hmm_clear(pc_hmm_sum *sum) {
    PC_UNROLL
    for (int i = 0; i < PC_HMM_TOP; i++) sum->low[i] = 0;
    sum->top = 0;
}

/* The magnitudes of one sum's factors may add up to 2^13. */
PC_HMM_INLINE void pc_hmm_add(pc_hmm_sum *sum, pc_signed_limb factor, const pc_limb *x) {
    PC_UNROLL
    for (int i = 0; i < PC_HMM_TOP; i++) {
        sum->low[i] += (pc_signed_double_limb)factor * (pc_signed_limb)x[i];
    }
    sum->top += factor * (pc_signed_limb)x[PC_HMM_TOP];
}

/* Returns value - *carry * t, for the carry nearest to value / 2^63. Needs |value| < 2^79. */
PC_HMM_INLINE pc_signed_limb pc_hmm_split(pc_signed_double_limb value, pc_signed_limb *carry) {
    const pc_signed_limb half = (pc_signed_limb)1 << (PC_HMM_RADIX_BITS - 1);
    *carry = (pc_signed_limb)((value + half) >> PC_HMM_RADIX_BITS);
    return ((pc_signed_limb)((pc_limb)value << 1) >> 1) - *carry * PC_HMM_OFFSET;
}

/* No carry ripples: each is small, as is the multiple of p, and a coefficient has room for both. */
PC_HMM_INLINE void pc_hmm_normalise(pc_limb *out, const pc_hmm_sum *sum) {
    pc_signed_limb c[PC_LIMBS], carry = 0;
    PC_UNROLL
    for (int i = 0; i < PC_HMM_TOP; i++) {
        c[i] = carry;
        c[i] += pc_hmm_split(sum->low[i], &carry);
    }
    c[PC_HMM_TOP] = sum->top + carry;
    pc_signed_limb multiple = (c[PC_HMM_TOP] * PC_HMM_RECIPROCAL + ((pc_signed_limb)1 << 31)) >> 32;
    PC_UNROLL
    for (int i = 0; i < PC_LIMBS; i++) out[i] = (pc_limb)(c[i] - multiple * pc_hmm_polynomial[i]);
}

/* For a sign of 1, 0 or -1, which needs no normalising. */
PC_HMM_INLINE void pc_hmm_copy(pc_limb *out, pc_signed_limb sign, const pc_limb *x) {
    PC_UNROLL
    for (int i = 0; i < PC_LIMBS; i++) out[i] = (pc_limb)sign * x[i];
}
