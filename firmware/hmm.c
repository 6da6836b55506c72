#include "hmm.h"

#define HMM_DIGIT_MASK ((pc_limb) - 1 >> 1)

PC_HMM_INLINE pc_signed_double_limb hmm_times(pc_signed_limb a, pc_signed_limb b) {
    return (pc_signed_double_limb)a * b;
}

/* Cuts a column to little more than 2^78, and returns half of what it carries: as 2^64 = 2t - 2s,
 * its upper limb moves on with no shift. */
PC_HMM_INLINE pc_signed_limb hmm_shorten(pc_signed_double_limb *column) {
    pc_signed_limb upper = (pc_signed_limb)(*column >> PC_LIMB_BITS);
    *column = (pc_limb)*column + hmm_times(upper, -2 * PC_HMM_OFFSET);
    return upper;
}

/* Column k of a * b, which stays below 2^127. */
PC_HMM_INLINE pc_signed_double_limb hmm_column(const pc_limb *a, const pc_limb *b, int k) {
    pc_signed_double_limb column = 0;
    PC_UNROLL
    for (int i = 0; i < PC_LIMBS; i++) {
        if (k < i || k - i >= PC_LIMBS) continue;
        column += hmm_times((pc_signed_limb)a[i], (pc_signed_limb)b[k - i]);
    }
    return column;
}

/* Montgomery's reduction by t^4, a column at a time. p is 1 modulo t, so each quotient is just
 * what is left in its column. The paper's fifth step is replaced by the normaliser's fold. */
void pc_hmm_product(pc_limb *out, const pc_limb *a, const pc_limb *b) {
    pc_signed_limb quotient[PC_HMM_TOP], upper = 0, carry = 0;
    pc_hmm_sum sum;
    PC_UNROLL
    for (int k = 0; k < 2 * PC_HMM_TOP; k++) {
        pc_signed_double_limb column = hmm_column(a, b, k), carried = hmm_times(upper, 2);
        /* Each product in the last column has a top coefficient, so it is short already. */
        if (k < 2 * PC_HMM_TOP - 1) upper = hmm_shorten(&column);
        column += carried;
        PC_UNROLL
        for (int j = 0; j < PC_HMM_TOP; j++) {
            if (j >= k || k - j >= PC_LIMBS) continue;
            column += hmm_times(quotient[j], -pc_hmm_polynomial[k - j]);
        }
        if (k <= PC_HMM_TOP) column += carry;
        if (k < PC_HMM_TOP) {
            quotient[k] = pc_hmm_split(column, &carry);
        } else {
            sum.low[k - PC_HMM_TOP] = column;
        }
    }
    sum.top = (pc_signed_limb)a[PC_HMM_TOP] * (pc_signed_limb)b[PC_HMM_TOP];
    pc_hmm_normalise(out, &sum);
}

void pc_from_integer(pc_limb *element, const uint32_t *integer) {
    static const pc_limb radix_squared[PC_LIMBS] = {PC_HMM_RADIX_SQUARED};
    pc_limb limbs[PC_LIMBS];
    for (int i = 0; i < PC_LIMBS; i++) limbs[i] = 0;
    for (int i = 0; i < PC_INTEGER_WORDS; i++) limbs[i / 2] |= (pc_limb)integer[i] << i % 2 * 32;

    /* Digits of 63 bits are a polynomial in t - s, which Horner's rule moves to t. */
    pc_signed_double_limb c[PC_LIMBS];
    for (int i = 0; i < PC_LIMBS; i++) {
        c[i] = (limbs[i] << i | (i ? limbs[i - 1] >> (PC_LIMB_BITS - i) : 0)) & HMM_DIGIT_MASK;
    }
    for (int i = 0; i < PC_HMM_TOP; i++) {
        for (int j = PC_HMM_TOP - 1; j >= i; j--) c[j] -= c[j + 1] * PC_HMM_OFFSET;
    }
    pc_hmm_sum sum;
    for (int i = 0; i < PC_HMM_TOP; i++) {
        c[i + 1] += hmm_times(hmm_shorten(&c[i]), 2);
        sum.low[i] = c[i];
    }
    sum.top = (pc_signed_limb)c[PC_HMM_TOP];
    pc_hmm_normalise(element, &sum);
    pc_hmm_product(element, element, radix_squared);
}

void pc_to_integer(uint32_t *integer, const pc_limb *element) {
    static const pc_limb one[PC_LIMBS] = {1}, prime[PC_LIMBS] = {PC_PRIME};
    const pc_limb t = ((pc_limb)1 << PC_HMM_RADIX_BITS) + (pc_limb)PC_HMM_OFFSET;
    pc_limb c[PC_LIMBS], value[PC_LIMBS];
    pc_hmm_product(c, element, one);

    /* Horner's rule in two's complement. The bounds put the value in (-p, p). */
    for (int j = 0; j < PC_LIMBS; j++) value[j] = 0;
    for (int i = PC_HMM_TOP; i >= 0; i--) {
        pc_limb carry = 0, extension = (pc_limb)((pc_signed_limb)c[i] >> (PC_LIMB_BITS - 1));
        for (int j = 0; j < PC_LIMBS; j++) {
            pc_double_limb sum = (pc_double_limb)value[j] * t + (j ? extension : c[i]) + carry;
            value[j] = (pc_limb)sum;
            carry = (pc_limb)(sum >> PC_LIMB_BITS);
        }
    }
    pc_limb negative = pc_opaque(-(value[PC_HMM_TOP] >> (PC_LIMB_BITS - 1)));
    pc_double_limb sum = 0;
    for (int j = 0; j < PC_LIMBS; j++) {
        sum = (sum >> PC_LIMB_BITS) + value[j] + (prime[j] & negative);
        value[j] = (pc_limb)sum;
    }
    for (int i = 0; i < PC_INTEGER_WORDS; i++) integer[i] = (uint32_t)(value[i / 2] >> i % 2 * 32);
}

pc_limb pc_is_zero(const pc_limb *element) {
    uint32_t integer[PC_INTEGER_WORDS], bits = 0;
    pc_to_integer(integer, element);
    for (int i = 0; i < PC_INTEGER_WORDS; i++) bits |= integer[i];
    return pc_zero_mask(bits);
}
