/* The kernels in plain C: the reference for every assembly version. */
#define PC_PORTABLE
#include "kernels.h"

static const pc_limb prime[PC_LIMBS] = {PC_PRIME};

/* out = addend + a * factor, in PC_LIMBS limbs; returns the limb above them. */
static inline pc_limb add_row(pc_limb *out, const pc_limb *addend, const pc_limb *a,
                              pc_limb factor) {
    pc_limb carry = 0;
    PC_UNROLL
    for (int i = 0; i < PC_LIMBS; i++) {
        pc_double_limb sum = (pc_double_limb)a[i] * factor + addend[i] + carry;
        out[i] = (pc_limb)sum;
        carry = (pc_limb)(sum >> PC_LIMB_BITS);
    }
    return carry;
}

void pc_multiply(pc_limb *out, const pc_limb *a, const pc_limb *b) {
    static const pc_limb zero[PC_LIMBS];
    out[PC_LIMBS] = add_row(out, zero, a, b[0]);
    for (int i = 1; i < PC_LIMBS; i++) out[PC_LIMBS + i] = add_row(out + i, out + i, a, b[i]);
}

/* out = (low + m * p) / R + top. Each row clears one limb, and its carry lands above the last. */
static inline void reduce(pc_limb *out, const pc_limb *low, pc_limb top) {
    pc_limb t[2 * PC_LIMBS];
    t[PC_LIMBS] = add_row(t, low, prime, low[0] * PC_MINUS_INVERSE) + top;
    for (int i = 1; i < PC_LIMBS; i++) {
        t[PC_LIMBS + i] = add_row(t + i, t + i, prime, t[i] * PC_MINUS_INVERSE);
    }
    PC_UNROLL
    for (int i = 0; i < PC_LIMBS; i++) out[i] = t[PC_LIMBS + i];
}

void pc_reduce(pc_limb *out, const pc_limb *in) {
    reduce(out, in, in[PC_LIMBS]);
}

void pc_montgomery(pc_limb *out, const pc_limb *a, const pc_limb *b) {
    pc_limb product[2 * PC_LIMBS], low[PC_LIMBS];
    pc_multiply(product, a, b);
    reduce(low, product, 0);
    add_row(out, low, product + PC_LIMBS, 1);
}
