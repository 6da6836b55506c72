/* Montgomery's three kernels, with R = 2^(PC_LIMB_BITS * PC_LIMBS) and 4p < R.
 *
 * portable.c defines them in C, and each assembly back end must match it to the bit. Outputs do
 * not overlap inputs. In each reduction, m is the one number in [0, R) that makes it exact. */
#pragma once

#include "limbs.h"

#if PC_ASSEMBLY && !defined(PC_PORTABLE)
#define PC_KERNEL(name) pc_assembly_##name
#else
#define PC_KERNEL(name) pc_portable_##name
#endif

#define pc_multiply PC_KERNEL(multiply)
#define pc_reduce PC_KERNEL(reduce)
#define pc_montgomery PC_KERNEL(montgomery)

/* out[2 * PC_LIMBS] = a * b, for any a and b. */
void pc_multiply(pc_limb *out, const pc_limb *a, const pc_limb *b);

/* out = (in[PC_LIMBS + 1] + m * p) / R, where the top limb of `in` is below 2^28. */
void pc_reduce(pc_limb *out, const pc_limb *in);

/* out = (a * b + m * p) / R, for any a and b that leave this below R. */
void pc_montgomery(pc_limb *out, const pc_limb *a, const pc_limb *b);

/* The same, two at a time, which a vector unit does side by side. */
#if PC_PAIRED && !defined(PC_PORTABLE)
#define pc_multiply_two PC_KERNEL(multiply_two)
#define pc_reduce_two PC_KERNEL(reduce_two)
#define pc_montgomery_two PC_KERNEL(montgomery_two)

void pc_multiply_two(pc_limb *out0, const pc_limb *a0, const pc_limb *b0, pc_limb *out1,
                     const pc_limb *a1, const pc_limb *b1);
void pc_reduce_two(pc_limb *out0, const pc_limb *in0, pc_limb *out1, const pc_limb *in1);
void pc_montgomery_two(pc_limb *out0, const pc_limb *a0, const pc_limb *b0, pc_limb *out1,
                       const pc_limb *a1, const pc_limb *b1);
#else
#define pc_multiply_two(o0, a0, b0, o1, a1, b1) (pc_multiply(o0, a0, b0), pc_multiply(o1, a1, b1))
#define pc_reduce_two(o0, in0, o1, in1) (pc_reduce(o0, in0), pc_reduce(o1, in1))
#define pc_montgomery_two(o0, a0, b0, o1, a1, b1)                                                  \
    (pc_montgomery(o0, a0, b0), pc_montgomery(o1, a1, b1))
#endif
