/* What generated kernels and blocks are made of, in Montgomery form. */
#pragma once

#include "kernels.h"
#include "runtime.h"

#include "adx.h"

/* A limb as a term of a column. The top column wraps, so its sign does not matter. */
#define PC_WIDE(limb) ((pc_signed_double_limb)(limb))

/* Fills `out` from `column`, which may name the limb `i` and the `carry` into it. */
#define PC_COLUMNS(out, column)                                                                    \
    PC_UNROLL                                                                                      \
    for (int i = 0; i < PC_LIMBS; i++) {                                                           \
        carry = column;                                                                            \
        out[i] = (pc_limb)carry;                                                                   \
        carry >>= PC_LIMB_BITS;                                                                    \
    }

/* Takes PC_LIMBS + 1 limbs, below 2^22 p, to the same element at most 1 + 1/128 times p. */
void pc_fold(pc_limb *out, const pc_limb *in);

#if PC_ASSEMBLY_BLOCKS
#define PC_DECLARE_BLOCK(n)                                                                        \
    void pc_assembly_block_##n(pc_job *, pc_limb *, pc_limb *, pc_limb *, pc_limb *);
#define PC_BLOCK(n) (pc_runs_assembly() ? pc_assembly_block_##n : block_##n)
#else
#define PC_DECLARE_BLOCK(n)
#define PC_BLOCK(n) block_##n
#endif
